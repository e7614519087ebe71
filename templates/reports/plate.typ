// A plate of letter forms, four to a row.

#import "paper.typ": *
#show: paper

#pictures(data.pictures, 4, 28mm)
#quiet[Each form is enlarged to fill its frame. #data.credit]

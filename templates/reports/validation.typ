// The report of a validation. `verification/reports/validation.py` makes its content.

#import "paper.typ": *
#show: paper

Run on #data.at. #data.summary
Rex #data.versions.rex, pipeline #data.versions.pipeline, calibration #data.versions.calibration.

= Protocol
#data.protocol

= Error against the amount of writing
#image(bytes(data.overview), format: "svg", width: 60%)

Cllr is the cost of the ratios: 0 is perfect, and 1 is no better than silence. Its distance from the
least possible Cllr is what calibration loses. A Tippett plot shows how large the ratios are, a PAV
plot whether they mean what they say, and an ECE plot how much doubt they remove.

#for section in data.sections [
  #pagebreak(weak: true)
  = #section.title
  #text(size: 7.5pt, rows(section.table))
  #let (det-plot, ..plots-by-amount) = section.plots
  #pictures((det-plot,), 1, 75mm)
  #pictures(plots-by-amount, 3, 44mm)
]

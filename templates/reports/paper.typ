// What every report shares. Its content arrives as data, and a string is never read as markup.

#let data = json(bytes(sys.inputs.content))
#let quiet(body) = text(size: 8pt, fill: rgb("#554e42"), body)
// A long name without spaces may break anywhere.
#let wrapped(body) = {
  show regex("[A-Za-z0-9_.\\-]{36,}"): it => it.text.clusters().join(sym.zws)
  body
}

#let paper(body) = {
  set document(title: data.title)
  set text(font: ("FiraGO", "Noto Sans CJK SC"), size: 9.5pt, lang: "en")
  set page(paper: "a4", margin: 20mm, footer: context quiet[
    #data.title.clusters().slice(0, calc.min(80, data.title.clusters().len())).join()
    #h(1fr) #counter(page).display("1 of 1", both: true)
  ])
  set table(stroke: (x, y) => (bottom: 0.4pt + luma(190)), inset: (x: 3pt, y: 4pt))
  show heading: set block(above: 1.4em, below: 0.7em)
  text(size: 17pt, weight: "bold", wrapped(data.title))
  body
}

#let rows(cells, columns: auto) = table(
  columns: if columns == auto { cells.at(0).len() } else { columns },
  table.header(..cells.at(0).map(strong)),
  ..cells.slice(1).flatten(),
)

#let pictures(every, across, height) = grid(
  columns: (1fr,) * across,
  gutter: 7pt,
  ..every.map(own => block(breakable: false)[
    #box(stroke: 0.3pt + luma(190), image(bytes(own.svg), format: "svg", width: 100%, height: height, fit: "contain"))
    #v(-6pt) #quiet(wrapped(own.caption))
  ]),
)

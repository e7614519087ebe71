// What every report shares. Its content arrives as data, and a string is never read as markup.

#let data = json(bytes(sys.inputs.content))

// These families ship in fonts/. Each character is set in the first one that has it.
#let families = (
  "Noto Sans",
  "Noto Sans Arabic",
  "Noto Sans Devanagari",
  "Noto Sans Georgian",
  "Noto Sans Hebrew",
  "Noto Sans Thai",
  "Noto Sans CJK SC",
)
#let max-footer-characters = 80
#let frame = 0.3pt + luma(190) // The line around a picture.

// Small, pale text, for captions and notes.
#let quiet(body) = text(size: 8pt, fill: rgb("#554e42"), body)

// Lets a long name without spaces break anywhere.
#let wrapped(body) = {
  show regex("[A-Za-z0-9_.\\-]{36,}"): name => name.text.clusters().join(sym.zws)
  body
}

// The page, its footer and the title.
#let paper(body) = {
  let characters = data.title.clusters()
  let short-title = characters.slice(0, calc.min(max-footer-characters, characters.len())).join()
  set document(title: data.title)
  set text(font: families, size: 9.5pt, lang: "en")
  set page(paper: "a4", margin: 20mm, footer: context quiet[
    #short-title
    #h(1fr) #counter(page).display("1 of 1", both: true)
  ])
  set table(stroke: (x, y) => (bottom: 0.4pt + luma(190)), inset: (x: 3pt, y: 4pt))
  show heading: set block(above: 1.4em, below: 0.7em)
  text(size: 17pt, weight: "bold", wrapped(data.title))
  body
}

// A table from an array of rows, of which the first is the header.
#let rows(cells, columns: auto) = table(
  columns: if columns == auto { cells.at(0).len() } else { columns },
  table.header(..cells.at(0).map(strong)),
  ..cells.slice(1).flatten(),
)

// A grid of framed pictures. Each item has an `svg` and a `caption`.
#let pictures(items, per-row, height) = grid(
  columns: (1fr,) * per-row,
  gutter: 7pt,
  ..items.map(item => block(breakable: false)[
    #box(
      stroke: frame,
      image(bytes(item.svg), format: "svg", width: 100%, height: height, fit: "contain"),
    )
    #v(-6pt) #quiet(wrapped(item.caption))
  ]),
)

// The report of one examination. `verification/reports/casework.py` makes its content.

#import "paper.typ": *
#show: paper

#let examination = data.examination
#let is-signature = examination.kind == "signature"

// Each picture says how many of its like fit across the page.
#let pictures-across(result, per-row, height) = pictures(
  result.pictures.filter(picture => picture.across == per-row),
  per-row,
  height,
)

// A finding on one questioned exhibit, with all that it rests on.
#let finding(result) = [
  *#upper(result.words.first())#result.words.slice(1).* #result.statement

  #for warning in result.warnings [- #wrapped(warning)
  ]

  / First proposition: #result.propositions.at(0).
  / Second proposition: #result.propositions.at(1).
  / The program's finding: #result.outcome.
  / Method: #result.about_method
  / Population: #result.about_population

  #pictures-across(result, 2, if is-signature { 42mm } else { 68mm })
  #pictures-across(result, 6, 26mm)

  #if result.at("descriptors", default: ()).len() > 0 [
    == Descriptors
    #rows(columns: (auto, auto, auto, 1fr), (
      ("Descriptor", "Known", "Questioned", "Rarity in " + result.population.rarities_of),
      ..result.descriptors.map(row => (row.descriptor, row.known, row.questioned, row.rarity)),
    ))
  ]

  == Measured error rates
  #if result.error_rates.len() == 0 [The population has too few pages to measure any.] else {
    block(breakable: false, rows((("On " + result.tested_on, "Found"), ..result.error_rates)))
  }
]

// All crops of the chart are magnified alike, as far as the widest one still fits its column.
#let max-magnification = 2
#let max-crop-width-mm = 68
#let min-caption-width-mm = 20

// One crop of the chart, above the name of its exhibit and the examiner's remark.
#let chart-crop(crop, magnification) = {
  let width-mm = crop.width_mm * magnification
  box(baseline: 0%, width: calc.max(width-mm, min-caption-width-mm) * 1mm, [
    #box(stroke: frame, image(bytes(crop.svg), format: "svg", width: width-mm * 1mm))
    #v(-7pt) #quiet[#wrapped(crop.exhibit)#if crop.remark != "" [: #crop.remark]]
  ])
}

Examination #examination.number of #examination.of in this case,
of #if is-signature [signatures] else [handwriting],
run by #examination.by on #examination.at. This report was made by #data.made.by on #data.made.at.
#if examination.unexamined > 0 [*It was stopped,
  and #examination.unexamined questioned exhibits have no result.*]

#if data.case.question != "" [
  = The question
  #wrapped(data.case.question)
]

= The examiner's conclusion
#if data.case.conclusion == "" [None has been recorded.] else { wrapped(data.case.conclusion) }

= Exhibits
#rows(columns: (auto, 1fr, 27mm), (
  ("Role", "File and SHA-256", "Region"),
  ..data.exhibits.map(exhibit => (
    exhibit.role,
    [#wrapped(exhibit.title) \ #raw(exhibit.digest)],
    quiet(exhibit.region),
  )),
))

#for result in data.results [
  = Result: #wrapped(result.exhibit)
  #if "refused" in result [It could not be examined: #result.refused] else { finding(result) }
]

#if data.chart.len() > 0 [
  = Comparison chart
  #let all-crops = data.chart.map(row => row.known + row.questioned).flatten()
  #let widest-mm = calc.max(..all-crops.map(crop => crop.width_mm))
  #let magnification = calc.min(max-magnification, max-crop-width-mm / widest-mm)
  #let side-by-side(crops) = [#crops.map(crop => chart-crop(crop, magnification)).join(h(5pt))]
  #block(sticky: true)[Every crop is shown at #calc.round(magnification, digits: 2) times its size.
    #data.chart_scale]
  #rows(columns: (22mm, 1fr, 1fr), (
    ("Form", "Known", "Questioned"),
    ..data.chart.map(row => (
      wrapped(row.name),
      side-by-side(row.known),
      side-by-side(row.questioned),
    )),
  ))
]

= The verbal scale
The words follow the example scale of ENFSI's guideline for evaluative reporting. Support is
#data.verbal_scale.map(((word, bound)) => [#word from #bound]).join([, ]) times.
Below 2 there is none.

= Limits
#for limit in data.limits [- #limit
]

= Reproducing this
The case's archive holds every exhibit, and the statistics of the population as they were.
`rex reproduce ARCHIVE` checks each SHA-256, computes the figures again, and reports any difference.

= Log
#quiet(rows(columns: (auto, auto, 1fr), (
  ("When", "Who", "What"),
  ..data.log.map(entry => entry.map(wrapped)),
)))

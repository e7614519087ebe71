#import "paper.typ": *
#show: paper

#let run = data.examination
Examination #run.number of #run.of in this case, of #if run.kind == "signature" [signatures] else [handwriting],
run by #run.by on #run.at. This report was made by #data.made.by on #data.made.at.
#if run.unexamined > 0 [*It was stopped, and #run.unexamined questioned exhibits have no result.*]

#if data.case.question != "" [
  = The question
  #wrapped(data.case.question)
]

= The examiner's conclusion
#if data.case.conclusion == "" [None has been recorded.] else { wrapped(data.case.conclusion) }

= Exhibits
#rows(columns: (auto, 1fr, 27mm), (
  ("Role", "File and SHA-256", "Region"),
  ..data.exhibits.map(own => (own.role, [#wrapped(own.title) \ #raw(own.digest)], quiet(own.region))),
))

#for result in data.results [
  = Result: #wrapped(result.exhibit)
  #if "refused" in result [It could not be examined: #result.refused] else [
    *#upper(result.words.first())#result.words.slice(1).* #result.statement

    #for warning in result.warnings [- #wrapped(warning)
    ]

    / First proposition: #result.propositions.at(0).
    / Second proposition: #result.propositions.at(1).
    / The program's finding: #result.outcome.
    / Method: #result.about_method
    / Population: #result.about_population

    #pictures(result.pictures.filter(own => own.across == 2), 2, if run.kind == "signature" { 42mm } else { 68mm })
    #pictures(result.pictures.filter(own => own.across == 6), 6, 26mm)

    #if result.at("descriptors", default: ()).len() > 0 [
      == Descriptors
      #rows(columns: (auto, auto, auto, 1fr), (
        ("Descriptor", "Known", "Questioned", "Rarity in " + result.population.rarities_of),
        ..result.descriptors.map(own => (own.descriptor, own.known, own.questioned, own.rarity)),
      ))
    ]

    == Measured error rates
    #if result.error_rates.len() == 0 [The population has too few pages to measure any.] else {
      block(breakable: false, rows((("On " + result.tested_on, "Found"), ..result.error_rates)))
    }
  ]
]

#if data.chart.len() > 0 [
  = Comparison chart
  #let cells = data.chart.map(row => row.known + row.questioned).flatten()
  #let times = calc.min(2, 68 / calc.max(..cells.map(own => own.width_mm)))
  #block(sticky: true)[Every crop is shown at #calc.round(times, digits: 2) times its size. #data.chart_scale]
  #let side(every) = every.map(own => box(baseline: 0%, width: calc.max(own.width_mm * times, 20) * 1mm, [
    #box(stroke: 0.3pt + luma(190), image(bytes(own.svg), format: "svg", width: own.width_mm * times * 1mm))
    #v(-7pt) #quiet[#wrapped(own.exhibit)#if own.remark != "" [: #own.remark]]
  ])).join(h(5pt))
  #rows(columns: (22mm, 1fr, 1fr), (
    ("Form", "Known", "Questioned"),
    ..data.chart.map(row => (wrapped(row.name), [#side(row.known)], [#side(row.questioned)])),
  ))
]

= The verbal scale
The words follow the example scale of ENFSI's guideline for evaluative reporting. Support is
#data.verbal_scale.map(((word, bound)) => [#word from #bound]).join([, ]) times. Below 2 there is none.

= Limits
#for limit in data.limits [- #limit
]

= Reproducing this
The case's archive holds every exhibit, and the statistics of the population as they were.
`rex reproduce ARCHIVE` checks each SHA-256, computes the figures again, and reports any difference.

= Log
#quiet(rows(columns: (auto, auto, 1fr), (("When", "Who", "What"), ..data.log.map(own => own.map(wrapped)))))

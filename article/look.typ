#let accent = rgb("#8c1d18")
#let quiet = luma(90)

#let report(title: none, body) = {
  set document(title: title, author: "The rebandit contributors", date: none)
  set page(
    paper: "a4",
    margin: (x: 24mm, top: 22mm, bottom: 24mm),
    footer: context text(8pt, fill: quiet)[
      rebandit: a replication of LinPRUCB and BRED #h(1fr) #counter(page).display()
    ],
  )
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.58em, spacing: 0.95em)
  set heading(numbering: "1.1")
  set math.equation(numbering: "(i)", supplement: none)
  show heading: set text(fill: accent)
  show heading: set block(above: 1.4em, below: 0.8em)
  show heading.where(level: 1): set text(13pt)
  show heading.where(level: 2): set text(11pt)
  show raw: it => box(text(8.5pt, it))
  // Letters keep our figures and tables apart from the papers' own, which the text cites by number.
  set figure(numbering: "A", placement: auto, gap: 0.7em)
  set figure.caption(position: top, separator: [. ])
  show figure.caption: it => block(width: 100%, align(left, text(9pt, it)))
  set place(clearance: 1.3em)
  set bibliography(style: "ieee", title: [References])
  show bibliography: set text(9pt)
  body
}

// A figure of the workflow brings its own notes. It reaches into the margins, since shrinking it
// would take its text under 7 pt.
#let output(name, caption) = figure(
  pad(x: -8mm, image(name.replace("/", "-") + ".pdf", width: 7in)),
  caption: caption,
)

#let sheet(caption, columns, aligned, header, ..cells) = figure(
  {
    set text(8.5pt)
    set par(justify: false)
    table(
      columns: columns,
      align: aligned,
      stroke: none,
      inset: (x: 4pt, y: 2.7pt),
      table.hline(stroke: 0.8pt),
      table.header(..header.map(strong)),
      table.hline(stroke: 0.4pt),
      ..cells,
      table.hline(stroke: 0.8pt),
    )
  },
  caption: caption,
)

#let rule = table.hline(stroke: 0.3pt + luma(170))

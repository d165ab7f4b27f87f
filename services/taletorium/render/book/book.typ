// The PDF book. Its input is `Contents` as JSON, with `is_for_coloring` and a `note` for the cover.
#let book = json(bytes(sys.inputs.book))
#let (ink, quiet) = (rgb("#3b3236"), rgb("#6b5d62"))
#let accent = if book.is_for_coloring { ink } else { rgb("#a8432c") }

// A usual picture-book size, which fits on both A4 and Letter.
#let (page-width, page-height, side, foot) = (8in, 10in, 14mm, 19mm)
#let (full-width, full-height) = (page-width - 2 * side, page-height - side - foot)
#let (text-width, gap) = (full-width - 14mm, 9mm)

#set document(title: book.title, date: none)
#set page(width: page-width, height: page-height, margin: (rest: side, bottom: foot))
#set text(
  lang: "en",
  fill: ink,
  // Andika has only some Greek letters, and a word should not mix two faces.
  font: ((name: "Noto Sans", covers: regex("\p{Greek}")), "Andika", "Noto Sans")
    + ("Arabic", "Devanagari", "Hebrew", "Thai").map(script => "Noto Sans " + script),
)
#set par(leading: 0.9em, linebreaks: "optimized")
#set block(spacing: 0pt)

// A word that is wider than its line may break anywhere.
#let wrapped(words, width) = {
  show regex("\S{6,}"): word => context {
    if measure(word).width > width { word.text.clusters().map(box).join(h(0pt)) } else { word }
  }
  words
}

#let height-of(words, size, width) = measure(block(width: width, text(size, wrapped(words, width)))).height

// The largest size at which the words fit with none broken, or else the smallest.
#let fitted(words, sizes, width, height) = {
  let is-whole(size) = words.split().all(word => measure(text(size, word)).width <= width)
  let size = sizes.find(size => is-whole(size) and height-of(words, size, width) <= height)
  block(width: width, text(if size == none { sizes.last() } else { size }, wrapped(words, width)))
}

#let picture(one, width) = image(bytes(one.svg), format: "svg", width: width, alt: one.description)

#let portraits(cast) = {
  let columns = (1, 1, 2, 3, 2, 3, 3).at(cast.len(), default: 4)
  let rows = calc.max(1, calc.ceil(cast.len() / columns))
  let (cell, caption) = (full-width / columns - 4mm, if rows > 2 { 11mm } else { 14mm })
  let size = calc.min(cell - 2mm, 122mm / rows - caption, 95mm)
  let portrait(one) = box(width: calc.min(cell, size + 22mm), align(center, {
    block(height: size, if one.svg != "" { picture(one, size) })
    set par(leading: 0.4em)
    block(height: caption, inset: (top: 3mm), fitted(
      one.text, (19pt, 16pt, 13pt, 10pt, 7pt), calc.min(cell, size + 22mm) - 3mm, caption - 4mm,
    ))
  }))
  for row in cast.chunks(columns) { block(stack(dir: ltr, spacing: 3mm, ..row.map(portrait))) }
}

#let meadow = {
  let hill(x, y, width, color) = place(top + left, dx: x, dy: y, ellipse(width: width, height: 200mm, fill: rgb(color)))
  hill(40mm, 128mm, 280mm, "#eff1d6")
  hill(-150mm, 138mm, 420mm, "#e6efd2")
  hill(10mm, 218mm, 330mm, "#d9e8c2")
}

#page(..if not book.is_for_coloring { (fill: rgb("#fdf3df"), background: meadow) }, context {
  set align(center)
  block(height: 72mm, align(horizon, {
    set par(leading: 0.5em)
    show heading: it => block(it.body)
    set text(fill: accent)
    heading(bookmarked: false, text(weight: "regular", fitted(
      book.title, (60pt, 48pt, 38pt, 30pt, 24pt, 18pt), text-width, 60mm,
    )))
  }))
  block(height: 128mm, align(horizon, if book.cast == () {
    block(radius: 5mm, clip: true, picture(book.pages.first(), 150mm))
  } else { portraits(book.cast) }))
  set text(14pt, fill: quiet)
  place(bottom + center, dy: 4mm, {
    let blank = box(width: 80mm, stroke: (bottom: 0.7pt + quiet), outset: (bottom: 1mm))
    if book.is_for_coloring [Coloured by #blank] else [A Taletorium tale]
    if book.note != "" { block(above: 4mm, text(8pt, book.note)) }
  })
})

#set page(footer: context align(center, text(11pt, fill: quiet, str(counter(page).get().first()))))
#counter(page).update(1)

// The type shrinks first, and then the picture: (size, the picture's share of the width).
#let settings = (
  (21pt, 100%), (19pt, 100%), (17pt, 100%), (15pt, 100%), (14pt, 88%), (13pt, 76%), (12pt, 64%), (11pt, 56%),
)

#for (index, one) in book.pages.enumerate() {
  pagebreak(weak: true)
  context {
    let ending = if book.has_ended and index + 1 == book.pages.len() { 14mm } else { 0mm }
    let room(share) = full-height - full-width * share * 3 / 4 - gap - ending
    let fits((size, share)) = height-of(one.text, size, text-width) <= room(share)
    let setting = settings.find(fits)
    let (size, share) = if setting == none { settings.last() } else { setting }
    let frame = if book.is_for_coloring { 1.2pt + accent }
    align(center, block(radius: 5mm, clip: true, stroke: frame, picture(one, full-width * share)))
    // Words that fit at no size run on to another sheet.
    let spare = calc.max(0mm, room(share) - height-of(one.text, size, text-width))
    v(gap + spare / 3)
    let is-short = height-of(one.text, size, text-width) < 1.5 * size
    pad(x: (full-width - text-width) / 2, align(
      if is-short { center } else { start },
      par(text(size, wrapped(one.text, text-width))),
    ))
    if ending > 0mm { align(center, block(above: 8mm + spare / 6, text(21pt, fill: accent)[The End])) }
  }
}

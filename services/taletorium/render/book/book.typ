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
#set block(spacing: 0pt)

// Words in a right-to-left script start from the right. A run of `longest` characters or more may be broken.
#let typeset(words, size, longest: 24) = {
  let is-reversed = words.starts-with(regex("\P{L}*[\p{Arabic}\p{Hebrew}]"))
  let breakable = regex("[\S--\p{Thai}--\p{Han}]{" + str(longest) + ",}")
  show breakable: run => run.text.clusters().chunks(5).map(part => box(part.join())).join(h(0pt))
  set text(size, dir: if is-reversed { rtl } else { ltr })
  words
}

#let height-of(body, width) = measure(block(width: width, body)).height

// The largest size at which the words fit with none broken, or else the smallest.
#let fitted(words, sizes, width, height) = {
  let is-whole(size) = words.split().all(word => measure(text(size, word)).width <= width)
  let size = sizes.find(size => is-whole(size) and height-of(typeset(words, size), width) <= height)
  block(width: width, if size == none { typeset(words, sizes.last(), longest: 16) } else { typeset(words, size) })
}

#let picture(one, width) = image(bytes(one.svg), format: "svg", width: width, alt: one.description)

#let portraits(cast) = {
  let columns = (1, 1, 2, 3, 2, 3, 3).at(cast.len(), default: 4)
  let rows = calc.max(1, calc.ceil(cast.len() / columns))
  let (cell, caption) = (full-width / columns - 4mm, if rows > 2 { 11mm } else { 14mm })
  let size = calc.min(cell - 2mm, 122mm / rows - caption, 95mm)
  let (width, sizes) = (calc.min(cell, size + 22mm), (19pt, 16pt, 13pt, 10pt, 7pt).slice(rows - 1))
  let portrait(one) = box(width: width, align(center, {
    block(height: size, if one.svg != "" { picture(one, size) })
    set par(leading: 0.4em)
    block(height: caption, inset: (top: 2mm), fitted(one.text, sizes, width - 3mm, caption - 4mm))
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

// As a page's words grow, the type shrinks first and then the picture.
#let settings = (
  (21pt, 0.9em, 100%), (19pt, 0.85em, 100%), (17pt, 0.8em, 100%), (15pt, 0.8em, 100%), (14pt, 0.75em, 90%),
  (13pt, 0.7em, 80%), (12pt, 0.7em, 70%), (11pt, 0.65em, 62%), (11pt, 0.6em, 50%),
).map(((size, leading, share)) => (size: size, leading: leading, picture: full-width * share))

#let words-of(one, setting) = {
  set par(leading: setting.leading)
  typeset(one.text, setting.size)
}

#for (index, one) in book.pages.enumerate() {
  pagebreak(weak: true)
  context {
    let ending = if book.has_ended and index + 1 == book.pages.len() { 14mm } else { 0mm }
    let room(setting) = full-height - setting.picture * 3 / 4 - gap - ending
    let spare(setting) = room(setting) - height-of(words-of(one, setting), text-width)
    // Measuring is slow and is remembered, so settings that are plainly too large are not tried.
    let characters = one.text.clusters().len()
    let may-fit(setting) = characters * 0.6 * (setting.size / text-width) * setting.size <= room(setting)
    let found = settings.find(setting => may-fit(setting) and spare(setting) >= 0mm)
    let setting = if found == none { settings.last() } else { found } // and the words run on to another sheet
    let left-over = calc.max(0mm, spare(setting))
    let is-one-line = room(setting) - spare(setting) < 1.5 * setting.size

    let frame = if book.is_for_coloring { 1.2pt + accent }
    align(center, block(radius: 5mm, clip: true, stroke: frame, picture(one, setting.picture)))
    v(gap + left-over / 3)
    pad(x: (full-width - text-width) / 2, align(if is-one-line { center } else { start }, {
      words-of(one, setting)
      parbreak()
    }))
    if ending > 0mm { align(center, block(above: 8mm + left-over / 6, text(21pt, fill: accent)[The End])) }
  }
}

package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kuberepro/kuberepro/internal/report/matrix"
)

// The picture's dimensions. A chip is the box of one cell. Its font is monospaced, so that its width can be computed.
const (
	svgWidth, svgMargin = 880, 20
	chipsFrom           = 170
	chipHeight, rowStep = 22, 27
	glyphWidth          = 7.3
	longestLabel        = 84
)

const svgStyle = `text{font:12px ui-monospace,SFMono-Regular,Menlo,Consolas,"DejaVu Sans Mono",monospace;` +
	`fill:var(--ink)}
.case{font:600 14px system-ui,"Segoe UI",sans-serif}.case tspan{font-weight:400}.dim{fill:var(--dim)}
g rect{fill:var(--fill);stroke:var(--edge)}.idle rect{stroke-dasharray:3 2}.idle text{fill:var(--dim)}`

// canvas lays chips out in rows.
type canvas struct {
	bytes.Buffer
	x, y int
}

// svg renders matrix.svg: for each case and Kubernetes version, a row of its versions.
func (v view) svg() []byte {
	c := &canvas{y: svgMargin - rowStep}
	c.row("Legend")
	for _, k := range verdictLegend {
		c.chip(k, k.Name, k.Meaning)
	}
	for _, one := range v.Cases {
		if len(v.Cases) > mostInFull {
			c.brief(one)
			continue
		}
		c.y += rowStep + 12
		fmt.Fprintf(c, `<path d="M%d %dH%d" stroke="var(--line)"/>`+"\n", svgMargin, c.y-6, svgWidth-svgMargin)
		name := clip(one.About.Case, longestLabel/2)
		title := clip(one.About.Title, longestLabel+10-utf8.RuneCountInString(name))
		fmt.Fprintf(c, `<text class="case" x="%d" y="%d">%s <tspan class="dim" dx="6">%s</tspan></text>`+"\n",
			svgMargin, c.y+15, xmlText(name), xmlText(title))
		for _, kubernetes := range one.Kubernetes {
			c.row(clip("Kubernetes "+kubernetes, 19))
			for _, version := range one.Versions {
				if cell := one.At(version, kubernetes); cell != nil {
					c.chip(legendOf(cell), chipLabel(cell), chipHint(cell))
				}
			}
		}
	}

	height := c.y + chipHeight + svgMargin
	var picture bytes.Buffer
	fmt.Fprintf(&picture, `<svg xmlns="http://www.w3.org/2000/svg" `+
		`width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n"+
		"<title>Compatibility matrix: %[3]s</title>\n<style>\n%[4]s%[5]s\n</style>\n"+
		`<rect width="100%%" height="100%%" rx="8" fill="var(--paper)"/>`+"\n",
		svgWidth, height, v.Totals, colours, svgStyle)
	picture.Write(c.Bytes())
	picture.WriteString("</svg>\n")
	return picture.Bytes()
}

// mostInFull is how many cases the picture shows with their versions. More get a line each.
const mostInFull = 12

// brief draws a case on one line, with a symbol for each cell, oldest version first.
func (c *canvas) brief(one *matrix.Case) {
	const symbolsFrom, size = 600, 16
	c.x, c.y = symbolsFrom, c.y+chipHeight
	name := clip(one.About.Case, 26)
	fmt.Fprintf(c, `<text x="%d" y="%d">%s <tspan class="dim">%s</tspan></text>`+"\n", svgMargin, c.y+20, xmlText(name),
		xmlText(clip(one.About.Title, 77-utf8.RuneCountInString(name))))
	for _, cell := range one.Cells {
		if c.x+size > svgWidth-svgMargin {
			c.x, c.y = symbolsFrom, c.y+size+2
		}
		k := legendOf(cell)
		fmt.Fprintf(c, `<g class="%s"><title>%s</title><rect x="%d" y="%d" width="%[5]d" height="%[5]d" rx="3"/>`+
			`<text x="%d" y="%d" text-anchor="middle">%s</text></g>`+"\n",
			k.Tone, xmlText(chipHint(cell)), c.x, c.y+8, size, c.x+size/2, c.y+20, k.Symbol)
		c.x += size + 2
	}
}

func chipLabel(cell *matrix.Cell) string {
	label := cell.Version
	if label == "" || len(cell.Attempts) > 1 {
		label += " " + cell.Tally()
	}
	marks := cell.Marks()
	if cell.Inconclusive() {
		marks = append(marks, "inconclusive fix")
	}
	return matrix.WithMarks(strings.TrimSpace(label), marks)
}

func chipHint(cell *matrix.Cell) string {
	hint := cell.Place() + ": " + cell.Text()
	for _, fix := range (&matrix.Case{Cells: []*matrix.Cell{cell}}).Fixes() {
		hint += "; " + fix.About.Name + ": " + fix.Outcomes[0].Text
	}
	return hint
}

func (c *canvas) row(label string) {
	c.x, c.y = chipsFrom, c.y+rowStep
	fmt.Fprintf(c, `<text class="dim" x="%d" y="%d">%s</text>`+"\n", svgMargin, c.y+15, xmlText(label))
}

func (c *canvas) chip(k legendEntry, label, hint string) {
	label = k.Symbol + " " + clip(label, longestLabel)
	width := int(float64(utf8.RuneCountInString(label))*glyphWidth) + 14
	if c.x > chipsFrom && c.x+width > svgWidth-svgMargin {
		c.x, c.y = chipsFrom, c.y+rowStep
	}
	fmt.Fprintf(c, `<g class="%s"><title>%s</title><rect x="%d" y="%d" width="%d" height="%d" rx="4"/>`+
		`<text x="%d" y="%d">%s</text></g>`+"\n",
		k.Tone, xmlText(hint), c.x, c.y, width, chipHeight, c.x+7, c.y+15, xmlText(label))
	c.x += width + 5
}

func clip(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a builder never fails
	return escaped.String()
}

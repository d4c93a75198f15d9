package markdown

import (
	"bufio"
	"cmp"
	stdhtml "html"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"

	"berth/ui/kit"
	"berth/ui/textview"
)

// The boxes of a task list.
const (
	IconUnticked kit.Icon = "M4.5 2.5h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2z"
	IconTicked            = IconUnticked + "M5.5 8.2l1.8 1.8l3.3-3.8"
)

func (w *writer) paragraph(node ast.Node) {
	w.inlines(node, textview.Style{})
	w.close()
}

func (w *writer) close() {
	if w.open != nil {
		w.open.Text, w.open = w.pending.String(), nil
		w.pending.Reset()
	}
}

func (w *writer) write(text string, style textview.Style) {
	if w.open == nil {
		if text = strings.TrimLeft(text, " \n"); text == "" {
			return
		}
		w.open = w.add()
	}
	if w.open.Table != nil {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	w.extend(text, style)
}

func (w *writer) extend(text string, style textview.Style) {
	w.pending.WriteString(text)
	if runs := w.open.Runs; len(runs) > 0 && runs[len(runs)-1].Style == style {
		runs[len(runs)-1].End = w.pending.Len()
	} else {
		w.open.Runs = append(w.open.Runs, textview.Run{End: w.pending.Len(), Style: style})
	}
}

// resolved undoes backslashes and entities, which goldmark does only while it writes HTML.
func resolved(source []byte) string {
	if !slices.ContainsFunc(source, func(b byte) bool { return b == '\\' || b == '&' }) {
		return string(source)
	}
	var escaped strings.Builder
	buffer := bufio.NewWriterSize(&escaped, len(source))
	html.DefaultWriter.Write(buffer, source)
	_ = buffer.Flush() // A Builder does not fail.
	return stdhtml.UnescapeString(escaped.String())
}

func (w *writer) inlines(parent ast.Node, style textview.Style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		w.inline(node, style)
	}
}

func (w *writer) inline(node ast.Node, style textview.Style) {
	switch node := node.(type) {
	case *ast.Text:
		if style.Code {
			w.write(strings.NewReplacer("\r\n", " ", "\n", " ").Replace(string(node.Value(w.source))), style)
		} else {
			w.write(resolved(node.Value(w.source)), style)
		}
		if node.HardLineBreak() || node.SoftLineBreak() && w.keepsLines {
			w.write("\n", style)
		} else if node.SoftLineBreak() {
			w.write(" ", style)
		}
	case *ast.String:
		w.write(string(node.Value), style)
	case *ast.CodeSpan:
		style.Code = true
	case *ast.Emphasis:
		style.Italic, style.Bold = style.Italic || node.Level == 1, style.Bold || node.Level == 2
	case *gfm.Strikethrough:
		style.Strike = true
	case *ast.Link:
		style.Link = resolved(node.Destination)
	case *ast.AutoLink:
		if style.Link = string(node.URL(w.source)); node.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(style.Link, "mailto:") {
			style.Link = "mailto:" + style.Link
		}
		w.write(string(node.Label(w.source)), style)
	case *ast.RawHTML:
		// Shown as it is written, since it is as likely to be a type's parameter as a tag.
		markup := string(node.Segments.Value(w.source))
		if strings.EqualFold(strings.Trim(markup, "</ >"), "br") {
			markup = "\n"
		}
		w.write(markup, style)
	case *gfm.TaskCheckBox:
		if w.next.Icon, w.next.IconTone, w.next.Marker = IconUnticked, kit.Muted, "[ ]"; node.IsChecked {
			w.next.Icon, w.next.IconTone, w.next.Marker = IconTicked, kit.Accent, "[x]"
		}
	case *ast.Image:
		w.image(node, style)
		return
	}
	w.inlines(node, style)
}

// image shows a local file, and any other address as a link. Fetching it would tell its server
// whatever the address holds.
func (w *writer) image(node *ast.Image, style textview.Style) {
	address := resolved(node.Destination)
	path := w.localPath(address)
	if path != "" && (w.open == nil || w.open.Table == nil) {
		w.close()
		w.next.Above = max(w.next.Above, itemGap)
		w.open = w.add()
		w.open.Picture = path
		defer w.close()
	}
	style.Link, style.Tone = cmp.Or(style.Link, address), kit.Muted
	if w.write("Image: ", style); node.HasChildren() {
		w.inlines(node, style)
	} else {
		const longestShown = 200
		w.write(strings.ToValidUTF8(address[:min(len(address), longestShown)], ""), style)
	}
}

func (w *writer) localPath(address string) string {
	target, err := url.Parse(address)
	if err != nil || w.dir == "" || target.Host != "" || target.Scheme != "" && target.Scheme != "file" {
		return ""
	}
	path := filepath.FromSlash(target.Path)
	switch {
	// On Windows these name another machine's share, or a device.
	case path == "", len(path) > 1 && strings.Trim(path[:2], `/\?`) == "":
		return ""
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(w.dir, path)
}

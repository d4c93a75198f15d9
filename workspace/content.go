package workspace

// Kind is what a pane shows. A terminal's is empty.
type Kind string

// The kinds.
const (
	KindTerminal Kind = ""
	KindPage     Kind = "page"
	KindFile     Kind = "file"
	KindDocument Kind = "document"
	KindPad      Kind = "pad"
	KindChat     Kind = "chat"
)

// Content is what a pane holds in place of a program. At most one field is set.
type Content struct {
	Page     *Page     `json:"page,omitempty"`
	File     *FileView `json:"file,omitempty"`
	Document *Document `json:"document,omitempty"`
	Pad      *Pad      `json:"pad,omitempty"`
}

// Kind is KindTerminal for no content.
func (c Content) Kind() Kind {
	switch {
	case c.Page != nil:
		return KindPage
	case c.File != nil:
		return KindFile
	case c.Document != nil:
		return KindDocument
	case c.Pad != nil:
		return KindPad
	}
	return KindTerminal
}

// Kind says what p shows.
func (p *Pane) Kind() Kind {
	if p.Agent != nil && p.Agent.Chat {
		return KindChat
	}
	return p.Content.Kind()
}

package panes

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"berth/agents/transcript"
	"berth/protocol"
	"berth/term"
	"berth/ui/kit"
)

// searchBar searches one pane's screen and history.
type searchBar struct {
	card   *kit.Card
	corner kit.Corner
	row    *kit.Drawing
	field  *kit.Field
	status *kit.Label
	query  term.Search

	matchCase, regex *kit.Button
	// spare is what a narrow bar goes without, to leave room for typing.
	spare []*bool

	earlier *kit.List
	matches []transcript.Match
	reading bool
}

// OpenSearch shows the pane's search bar and gives it the keyboard.
func (p *Pane) OpenSearch() {
	if p.search == nil {
		p.search = p.newSearchBar()
		p.Refresh()
	}
	p.window.Canvas().Focus(p.search.field)
	p.search.field.SelectAll()
	kit.Repaint(p)
}

func (p *Pane) newSearchBar() *searchBar {
	s := &searchBar{field: kit.NewField("Find"), status: kit.NewLabel("", kit.Face{Tone: kit.Muted, Small: true})}
	s.field.OnChanged = func(text string) {
		s.query.Text = text
		p.runSearch(s)
		s.showStatus(p.Frame().Search)
	}
	toggle := func(text string, flag *bool) *kit.Button {
		button := kit.NewButton(text, kit.Quiet, nil)
		button.OnPressed = func() {
			*flag, button.Emphasis = !*flag, kit.Quiet
			if *flag {
				button.Emphasis = kit.Engaged
			}
			button.Refresh()
			p.runSearch(s)
			p.window.Canvas().Focus(s.field)
		}
		return button
	}
	s.matchCase, s.regex = toggle("Aa", &s.query.MatchCase).Named("Match case (Alt+C)"), toggle(".*", &s.query.Regex).Named("Regular expression (Alt+R)")
	input := s.field.Frameless()
	icon, status := kit.Inset(4, 0, kit.NewIcon(kit.IconSearch, kit.Muted)), kit.Inset(4, 0, s.status)
	steps := kit.Line(2, nil,
		kit.NewIconButton(kit.IconUp, func() { post(p, protocol.SearchStep, protocol.Older) }).Named("Older match"),
		kit.NewIconButton(kit.IconDown, func() { post(p, protocol.SearchStep, protocol.Newer) }).Named("Newer match"))
	s.row = kit.Line(2, input, icon, input, status, s.matchCase, s.regex, steps, kit.NewIconButton(kit.IconClose, p.closeSearch).Named("Close"))
	s.spare = []*bool{&icon.Hidden, &steps.Hidden, &s.regex.Hidden, &s.matchCase.Hidden, &status.Hidden}
	s.earlier = kit.NewList()
	s.earlier.OnPressed = func(index int) { p.window.ShowTranscriptLine(s.matches[index-1].Text) }
	top := kit.Inset(5, 2, s.row)
	s.card = kit.NewCard(kit.Draw(func() fyne.Size {
		const mostShown = 7
		return top.MinSize().AddWidthHeight(0, min(s.earlier.Length(0), mostShown*kit.Px(kit.ItemHeight)))
	}, func(room fyne.Size) {
		height := top.MinSize().Height
		kit.Place(top, 0, 0, room.Width, height)
		kit.Place(s.earlier, kit.Px(2), height, room.Width-kit.Px(4), room.Height-height)
	}, top, s.earlier))
	return s
}

// runSearch also looks through an agent's transcript, since a full-screen agent has no scrollback.
func (p *Pane) runSearch(s *searchBar) {
	post(p, protocol.Search, s.query)
	if p.info.Agent != nil && !s.reading {
		p.searchTranscript(s)
	}
}

// searchTranscript has one search under way at a time, and ends on the latest query.
func (p *Pane) searchTranscript(s *searchBar) {
	asked := s.query
	s.reading = true
	p.window.SearchTranscript(p.id, asked, func(matches []transcript.Match) {
		if s.reading = false; asked != s.query {
			p.searchTranscript(s)
			return
		}
		var items []kit.Item
		if s.matches = matches; len(matches) > 0 {
			items = append(items, kit.Item{Title: fmt.Sprintf("%d in the transcript, latest first", len(matches)), Disabled: true, RuleAbove: true})
		}
		for _, match := range matches {
			// Start a little before the match, so that it is in sight.
			const lead = 20
			before := []rune(match.Text[:match.From])
			if len(before) > lead {
				before = append([]rune("…"), before[len(before)-lead:]...)
			}
			items = append(items, kit.Item{Title: strings.Join(strings.Fields(string(before)+match.Text[match.From:]), " ")})
		}
		s.earlier.SetItems(items)
		s.showStatus(p.Frame().Search)
		p.Refresh()
		kit.Repaint(p)
	})
}

func (s *searchBar) showStatus(status term.SearchStatus) {
	text, tone := fmt.Sprintf("%d of %d", status.Current, status.Count), kit.Muted
	switch {
	case s.query.Text == "":
		text = ""
	case status.Problem != "":
		text, tone = "Bad pattern", kit.Danger
	case status.Count == 0 && len(s.matches) > 0:
		text = "None here"
	case status.Count == 0:
		text, tone = "No matches", kit.Danger
	}
	if text != s.status.Text {
		s.status.Text, s.status.Face.Tone = text, tone
		s.row.Refresh()
		s.status.Refresh()
	}
}

func (p *Pane) closeSearch() {
	p.window.Canvas().Unfocus()
	p.search = nil
	post(p, protocol.Search, term.Search{})
	p.Refresh()
	kit.Repaint(p)
}

// Searching reports whether the pane's search bar has the keyboard.
func (p *Pane) Searching() bool {
	return p.search != nil && p.window.Canvas().Focused() == p.search.field
}

// SearchKey deals with the keys of a search bar that has the keyboard.
func (p *Pane) SearchKey(key term.Key) (taken bool) {
	switch {
	case key.Code == term.KeyEscape:
		p.closeSearch()
	case kit.IsEnter(key) && key.Mods&term.Shift != 0, key.Code == term.KeyDown:
		post(p, protocol.SearchStep, protocol.Newer)
	case kit.IsEnter(key), key.Code == term.KeyUp:
		post(p, protocol.SearchStep, protocol.Older)
	case key.Code == 'c' && key.Mods == term.Alt:
		p.search.matchCase.OnPressed()
	case key.Code == 'r' && key.Mods == term.Alt:
		p.search.regex.OnPressed()
	default:
		return key.Code == term.KeyTab
	}
	return true
}

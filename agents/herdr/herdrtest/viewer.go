//go:build unix

package herdrtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"berth/shell"
	"berth/term"
)

func clientSocket(socket string) string { return strings.TrimSuffix(socket, ".sock") + "-client.sock" }

// greeting opens a viewer's connection. Orders follow it.
type greeting struct {
	Target            string
	Control, Takeover bool
	Cols, Rows        int
}

type order struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"bytes,omitempty"`
	Cols  int    `json:"cols,omitempty"`
	Rows  int    `json:"rows,omitempty"`
}

func (s *Server) serveViewer(conn net.Conn) {
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	var hello greeting
	if in.Decode(&hello) != nil {
		return
	}
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	defer func() { _ = out.Encode(object{"type": "terminal.closed", "reason": context.Cause(ctx).Error()}) }()
	p := s.find(func(p *Pane) bool { return p.Terminal == hello.Target || p.ID == hello.Target })
	if p == nil {
		end(fmt.Errorf("terminal target %s not found", hello.Target))
		return
	}
	if hello.Control {
		if !p.admit(hello.Takeover, func() { end(errors.New("terminal attach taken over")) }) {
			end(errors.New("already has an attached client; retry with --takeover"))
			return
		}
		p.obey(order{Type: "terminal.resize", Cols: hello.Cols, Rows: hello.Rows})
	}
	go func() {
		for next := (order{}); in.Decode(&next) == nil; next = (order{}) {
			p.obey(next)
		}
		end(errors.New("detached"))
	}()
	for shown, seq := "", 1; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		size := term.Size{Cols: hello.Cols, Rows: hello.Rows}
		if hello.Control {
			size = p.Size()
		}
		if now := p.render(size); now != shown {
			_ = out.Encode(object{"type": "terminal.frame", "seq": seq, "encoding": "ansi", "width": size.Cols, "height": size.Rows, "full": true, "bytes": []byte(now)})
			shown, seq = now, seq+1
		}
		select {
		case <-p.closed:
			end(errors.New("terminal exited"))
		default:
		}
	}
}

func (p *Pane) admit(takeover bool, evict func()) (admitted bool) {
	p.locked(func() {
		if admitted = p.evict == nil || takeover; admitted {
			if p.evict != nil {
				p.evict()
			}
			p.evict = evict
		}
	})
	return admitted
}

func (p *Pane) obey(o order) {
	if o.Type == "terminal.resize" {
		p.locked(func() { p.terminal.Resize(term.Size{Cols: o.Cols, Rows: o.Rows}) })
		_ = p.process.Resize(shell.Size{Cols: o.Cols, Rows: o.Rows})
		return
	}
	typed := o.Text + string(o.Bytes)
	rest, opened := strings.CutPrefix(typed, "\x1b[200~")
	if text, closed := strings.CutSuffix(rest, "\x1b[201~"); opened && closed {
		p.send(func(t *term.Terminal) []byte { return t.EncodePaste(text) })
	} else if o.Type == "terminal.input" {
		p.Type(typed)
	}
}

// render draws the screen cropped to size. Like Herdr's frames it carries the cursor, and no modes or title.
func (p *Pane) render(size term.Size) string {
	var frame term.Frame
	p.locked(func() {
		view := p.terminal.NewView()
		defer view.Close()
		frame, _ = view.Frame()
	})
	var out strings.Builder
	out.WriteString("\x1b[?2026h\x1b[m\x1b[2J")
	for _, row := range frame.Rows {
		for _, run := range row.Runs {
			if row.Y >= size.Rows || run.Col >= size.Cols {
				continue
			}
			style := ""
			if run.Style.Attrs&term.Faint != 0 {
				style += ";2"
			}
			if run.Style.Attrs&term.Inverse != 0 {
				style += ";7"
			}
			fmt.Fprintf(&out, "\x1b[%d;%dH\x1b[0%sm%.*s", row.Y+1, run.Col+1, style, size.Cols-run.Col, run.Text)
		}
	}
	fmt.Fprintf(&out, "\x1b[%d;%dH\x1b[?25%s\x1b[?2026l", frame.Cursor.Row+1, frame.Cursor.Col+1, map[bool]string{true: "h", false: "l"}[frame.Cursor.Visible])
	return out.String()
}

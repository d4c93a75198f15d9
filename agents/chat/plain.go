package chat

import (
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// escapeStage is how far into an escape sequence a plainFilter is.
type escapeStage int

const (
	inText escapeStage = iota
	afterEscape
	inControl
	inString
)

// plainFilter turns output into text, however it is cut into pieces. It drops escape sequences and
// control characters, and takes a carriage return for a line's end.
type plainFilter struct {
	stage       escapeStage
	afterReturn bool
	partial     string
}

func (f *plainFilter) append(text []byte, piece string) []byte {
	for piece, f.partial = f.partial+piece, ""; piece != ""; {
		if !utf8.FullRuneInString(piece) {
			f.partial = piece
			break
		}
		r, size := utf8.DecodeRuneInString(piece)
		piece = piece[size:]
		switch {
		case r == '\r' || r == '\n':
			if f.stage = inText; !f.afterReturn {
				text = append(text, '\n')
			}
		case r == '\x1b':
			f.stage = afterEscape
		case f.stage != inText:
			f.stage = f.stage.after(r)
		case r == '\t' || !unicode.IsControl(r):
			text = utf8.AppendRune(text, r)
		}
		f.afterReturn = r == '\r'
	}
	return text
}

func (s escapeStage) after(r rune) escapeStage {
	switch {
	case s == afterEscape && r == '[':
		return inControl
	case s == afterEscape && strings.ContainsRune("]P^_X", r):
		return inString
	case s == afterEscape && r < '0', s == inControl && r < '@', s == inString && r != '\a':
		return s
	}
	return inText
}

func plain(text string) string { return string(new(plainFilter).append(nil, text)) }

// spool is a pipe whose writer never waits.
type spool struct {
	mu     sync.Mutex
	ready  sync.Cond
	unread []byte
	closed bool
}

func newSpool() *spool {
	s := &spool{}
	s.ready.L = &s.mu
	return s
}

func (s *spool) put(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.unread = append(s.unread, text...)
		s.ready.Signal()
	}
}

// close leaves what was put to be read.
func (s *spool) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.ready.Signal()
}

func (s *spool) Read(buffer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.unread) == 0 {
		if s.unread = nil; s.closed {
			return 0, io.EOF
		}
		s.ready.Wait()
	}
	n := copy(buffer, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

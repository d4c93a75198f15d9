package agents

import "fmt"

// maxNoteBytes is far more than anyone selects in a diff, and well within what the CLIs take in one paste.
const maxNoteBytes = 64 << 10

// NewNote is NewMessage for text from the person or from Berth itself, under a heading of its own.
func NewNote(heading, text string) (*Message, error) {
	if len(text) > maxNoteBytes {
		return nil, fmt.Errorf("that is over the %d KiB that can be sent at once; select less", maxNoteBytes>>10)
	}
	return &Message{text: withoutFarMentions(Sanitise(heading + "\n" + text))}, nil
}

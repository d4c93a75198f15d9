package host

import (
	"bytes"
	"encoding/json"

	"berth/protocol"
)

// maskMargin is how many more lines are read than were asked for, so that a value is masked whole
// before the text is cut.
const maskMargin = 200

func (h *Host) masksFor(c *caller) bool { return c.self != nil && !h.masker.Empty() }

// linesFor returns the last n lines, or all for zero, of what read yields, masked for an agent.
func (h *Host) linesFor(c *caller, n int, read func(n int) []string) []string {
	switch {
	case !h.masksFor(c):
		return read(n)
	case n <= 0:
		return h.masker.MaskLines(read(0))
	}
	lines := h.masker.MaskLines(read(n + maskMargin))
	return lines[max(0, len(lines)-n):]
}

// maskResponse is the last thing that happens to anything the host tells an agent.
func (h *Host) maskResponse(response *protocol.Response) {
	response.Error = h.masker.Mask(response.Error)
	for i, notice := range response.Notices {
		response.Notices[i] = h.masker.Mask(notice)
	}
	// String by string, as a mask over the JSON itself could cut through its syntax.
	var masked bytes.Buffer
	rest := []byte(response.Result)
	for {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			break
		}
		end := start + 1
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		literal := rest[start : end+1]
		if isKey := bytes.HasPrefix(rest[end+1:], []byte(":")); !isKey {
			literal = h.maskLiteral(literal)
		}
		masked.Write(rest[:start])
		masked.Write(literal)
		rest = rest[end+1:]
	}
	response.Result = append(masked.Bytes(), rest...)
}

// maskLiteral masks a JSON string. Most have neither an escape nor a value, and need no coding.
func (h *Host) maskLiteral(literal []byte) []byte {
	text := string(literal[1 : len(literal)-1])
	if bytes.ContainsRune(literal, '\\') {
		_ = json.Unmarshal(literal, &text) // The host has just encoded it.
	}
	if masked := h.masker.Mask(text); masked != text {
		literal, _ = json.Marshal(masked)
	}
	return literal
}

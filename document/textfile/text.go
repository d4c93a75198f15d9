package textfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"berth/config/bom"
)

// What Decode finds in place of text.
var (
	ErrBinary   = errors.New("is not text")
	ErrEncoding = errors.New("is not in UTF-8, or in UTF-16 with a byte order mark")
)

// Decode returns a file's text with no byte order mark and with LF line endings. With ErrEncoding
// it still returns what can be read of it.
func Decode(data []byte) (string, error) {
	codec := bom.Encoding(data)
	decoded, _ := codec.NewDecoder().Bytes(data) // These decoders replace what they cannot read.
	text := string(decoded)
	if strings.Contains(text, "\x00") {
		return "", ErrBinary
	}
	if again, _ := codec.NewEncoder().Bytes(decoded); !utf8.Valid(decoded) || !bytes.Equal(again, data) {
		return Normal(strings.ToValidUTF8(text, "\uFFFD")), ErrEncoding
	}
	return Normal(text), nil
}

// Normal gives text LF line endings.
func Normal(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Encode returns Normal text in the encoding and with the line endings of the file like.
func Encode(text string, like []byte) []byte {
	codec := bom.Encoding(like)
	if old, _ := codec.NewDecoder().Bytes(like); bytes.ContainsRune(old, '\r') {
		text = withEndings(text, string(old))
	}
	data, _ := codec.NewEncoder().Bytes([]byte(text)) // Every character has a UTF-8 and a UTF-16 form.
	return data
}

// withEndings ends each line as it ended in old, and new ones as most did.
func withEndings(text, old string) string {
	oldLines, lines := strings.Split(Normal(old), "\n"), strings.Split(text, "\n")
	oldEndings, counts := make([]string, len(oldLines)-1), map[string]int{}
	for i := range oldEndings {
		old = old[len(oldLines[i]):]
		if oldEndings[i] = old[:1]; strings.HasPrefix(old, "\r\n") {
			oldEndings[i] = "\r\n"
		}
		old = old[len(oldEndings[i]):]
		counts[oldEndings[i]]++
	}
	usual := slices.MaxFunc([]string{"\r\n", "\n", "\r"}, func(a, b string) int { return counts[a] - counts[b] })

	endings := make([]string, len(lines)-1)
	head, oldEnd, end := 0, len(oldEndings), len(endings)
	for ; head < min(oldEnd, end) && oldLines[head] == lines[head]; head++ {
		endings[head] = oldEndings[head]
	}
	for ; head < min(oldEnd, end) && oldLines[oldEnd-1] == lines[end-1]; oldEnd, end = oldEnd-1, end-1 {
		endings[end-1] = oldEndings[oldEnd-1]
	}
	between := map[string][]string{}
	for i := head; i < oldEnd; i++ {
		between[oldLines[i]] = append(between[oldLines[i]], oldEndings[i])
	}
	for i := head; i < end; i++ {
		if had := between[lines[i]]; len(had) > 0 {
			endings[i], between[lines[i]] = had[0], had[1:]
		} else if endings[i] = usual; oldEnd == end {
			endings[i] = oldEndings[i]
		}
	}

	var joined strings.Builder
	for i, ending := range endings {
		if ending == "\r" && i+1 < len(endings) && lines[i+1] == "" && endings[i+1] == "\n" {
			endings[i+1] = "\r\n" // Or the two would read as one.
		}
		joined.WriteString(lines[i])
		joined.WriteString(ending)
	}
	return joined.String() + lines[len(lines)-1]
}

package textfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"berth/config/bom"
)

func TestAnEditKeepsHowTheFileWasSaved(t *testing.T) {
	for _, c := range []struct{ file, edited, want string }{
		{"\uFEFFa\r\nb", "a\nnew\nb", "\uFEFFa\r\nnew\r\nb"},
		{"a\rb\r", "a\nb\nc\n", "a\rb\rc\r"},
		{"a\nb\r\nc\nd\n", "A\nb\nc\nnew\nD\n", "A\nb\r\nc\nnew\nD\n"},
		{"a\nb\r\nc\n", "a\nB\nc\n", "a\nB\r\nc\n"},
		{"\xff\xfea\x00\r\x00\n\x00", "é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{"", "a\n", "a\n"},
	} {
		if got := string(Encode(c.edited, []byte(c.file))); got != c.want {
			t.Errorf("%q edited to %q gave %q", c.file, c.edited, got)
		}
	}
}

func TestWhatCouldNotBeWrittenBackIsRefused(t *testing.T) {
	for file, want := range map[string]error{"caf\xe9": ErrEncoding, "\uFEFFcaf\xe9": ErrEncoding, "\xff\xfe\x00\xd8": ErrEncoding, "a\x00": ErrBinary} {
		if _, err := Decode([]byte(file)); !errors.Is(err, want) {
			t.Errorf("%q gave %v", file, err)
		}
	}
}

func TestAnyTextReadsBackFromAnyFile(t *testing.T) {
	texts := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "\n", "\r\n", "\r"})), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{"", "\uFEFF", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		file, _ := bom.Encoding([]byte(mark)).NewEncoder().Bytes([]byte(texts.Draw(t, "file")))
		edited := Normal(texts.Draw(t, "edited"))
		if got, err := Decode(Encode(edited, file)); got != edited || err != nil {
			t.Fatalf("it read back as %q, %v", got, err)
		}
		if text, _ := Decode(file); !bytes.Equal(Encode(text, file), file) {
			t.Fatalf("%q changed with no edit", file)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xef\xbb\xbfa\r\r\nb\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if text, err := Decode(file); err == nil && !bytes.Equal(Encode(text, file), file) {
			t.Errorf("%q changed with no edit", file)
		}
	})
}

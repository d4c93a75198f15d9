package kit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
)

// DrawableSVG refuses a drawing whose definitions use others. The renderer follows those without
// end, and a stack overflow cannot be recovered from.
func DrawableSVG(drawing []byte) bool {
	tokens, inDefinitions := xml.NewDecoder(bytes.NewReader(drawing)), 0
	tokens.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for {
		token, err := tokens.Token()
		switch element := token.(type) {
		case nil:
			return errors.Is(err, io.EOF)
		case xml.StartElement:
			if element.Name.Local == "defs" {
				inDefinitions++
			} else if element.Name.Local == "use" && inDefinitions > 0 {
				return false
			}
		case xml.EndElement:
			if element.Name.Local == "defs" {
				inDefinitions--
			}
		}
	}
}

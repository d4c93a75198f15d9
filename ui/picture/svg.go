package picture

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/srwiley/oksvg"
	"github.com/srwiley/rasterx"
	"golang.org/x/net/html/charset"
)

func openSVG(data []byte) (*Scalable, error) {
	if !expandsWithinBounds(data) {
		return nil, errDamaged
	}
	icon, err := oksvg.ReadIconStream(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged
	}
	const longestSide = 1 << 24
	box := icon.ViewBox
	if sized := min(box.W, box.H) >= 1 && max(box.W, box.H) <= longestSide; !sized {
		return nil, errors.New("it is not an SVG with a size")
	}
	for i := range icon.SVGPaths {
		// Dashes of next to no length never reach the end of their line.
		if path := &icon.SVGPaths[i]; !slices.ContainsFunc(path.Dash, func(length float64) bool { return length >= 0.1 }) ||
			slices.ContainsFunc(path.Dash, func(length float64) bool { return !(length >= 0 && length <= longestSide) }) {
			path.Dash = nil
		}
		icon.SVGPaths[i].DashOffset = min(icon.SVGPaths[i].DashOffset, longestSide)
	}
	return &Scalable{image.Pt(int(box.W), int(box.H)), func(to *image.RGBA) {
		width, height := to.Rect.Dx(), to.Rect.Dy()
		icon.Transform = rasterx.Identity.Scale(float64(width)/box.W, float64(height)/box.H).Translate(-box.X, -box.Y)
		icon.Draw(rasterx.NewDasher(width, height, rasterx.NewScannerGV(width, height, to, to.Rect)), 1)
	}}, nil
}

// expandsWithinBounds refuses a drawing whose definitions use others, or are used so often that
// they would fill the memory. Neither that nor a stack overflow can be recovered from.
func expandsWithinBounds(drawing []byte) bool {
	const mostExpanded = 16 << 20
	tokens := xml.NewDecoder(bytes.NewReader(drawing))
	tokens.CharsetReader = charset.NewReaderLabel // As the renderer reads it.
	var inDefinitions int
	var expanded int64
	// To the renderer a definition runs from one id to the next.
	lengths, defining := map[string]int64{}, ""
	for {
		start := tokens.InputOffset()
		token, err := tokens.Token()
		switch element := token.(type) {
		case nil:
			return errors.Is(err, io.EOF)
		case xml.StartElement:
			switch name := element.Name.Local; {
			case name == "defs":
				inDefinitions++
			case name == "use":
				if expanded += lengths[strings.TrimPrefix(attribute(element, "href"), "#")]; inDefinitions > 0 || expanded > mostExpanded {
					return false
				}
			case inDefinitions > 0:
				if id := attribute(element, "id"); id != "" && !strings.HasSuffix(name, "Gradient") && name != "stop" {
					defining = id
				}
				lengths[defining] += tokens.InputOffset() - start
			}
		case xml.EndElement:
			if element.Name.Local == "defs" {
				if inDefinitions--; inDefinitions == 0 {
					defining = ""
				}
			}
		}
	}
}

func attribute(element xml.StartElement, name string) (value string) {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			value = a.Value
		}
	}
	return value
}

package remote

import (
	"bytes"
	"image"
	_ "image/gif" // The formats of pictureTypes.
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"

	"berth/protocol"
)

const (
	// pixelsAtOnce is for all the pictures of one message.
	pixelsAtOnce pixelBudget = 64 << 20
	longestSide              = 32 << 10
	// longestSource is as much as a file tab shows.
	longestSource = 8 << 20
)

// pictureTypes say how large they are before they are decoded. An SVG or an icon file does not.
var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"}

type pixelBudget int

// admits decodes a picture once before the window does. So a fault in a decoder costs only the
// picture, and pictures cannot come faster than they can be decoded.
func (left *pixelBudget) admits(picture []byte) (admitted bool) {
	if !slices.Contains(pictureTypes, http.DetectContentType(picture)) {
		return false
	}
	defer func() { _ = recover() }()
	size, _, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil || max(size.Width, size.Height) > longestSide || size.Width*size.Height > int(*left) {
		return false
	}
	*left -= pixelBudget(size.Width * size.Height)
	_, _, err = image.Decode(bytes.NewReader(picture))
	return err == nil
}

// vetPictures is slow, and so is called without the router's lock.
func vetPictures(frames []protocol.PaneFrame) {
	left := pixelsAtOnce
	for _, frame := range frames {
		if page := frame.Page; page != nil && !left.admits(page.Picture) {
			page.Picture = nil
		}
		file := frame.File
		if file == nil || file.Form != protocol.FileImage {
			continue
		}
		switch {
		case left.admits(file.Image):
		case utf8.Valid(file.Image) && len(file.Image) <= longestSource:
			*file = protocol.FileFrame{Form: protocol.FileSource, Size: file.Size, Text: string(file.Image), Note: "An SVG on another machine is shown as its source."}
		default:
			*file = protocol.FileFrame{Form: protocol.FileProblem, Size: file.Size, Note: "This picture is damaged, or too large to show from another machine."}
		}
	}
}

func vetLogos(templates []protocol.Template) {
	left := pixelsAtOnce
	for i, template := range templates {
		if logo := template.Logo; logo != nil && (strings.Contains(logo.MediaType, "svg") || !left.admits(logo.Data)) {
			templates[i].Logo = nil
		}
	}
}

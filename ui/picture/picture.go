// Package picture decodes the pictures of files, pages and logos. None of them is trusted: a
// damaged or huge one is an error, never a panic. It may be slow, so keep it off the UI thread.
package picture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/image/webp"
)

const mostPixels = 64 << 20

var errDamaged = errors.New("it is damaged, or is not a PNG, JPEG, GIF, WebP, BMP, ICO or SVG")

type format struct {
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}

// formats stands in for the image package's registry, to which any dependency can add a decoder.
var formats = map[string]format{
	"image/png":    {png.DecodeConfig, png.Decode},
	"image/jpeg":   {jpeg.DecodeConfig, jpeg.Decode},
	"image/gif":    {gif.DecodeConfig, gif.Decode},
	"image/webp":   {webp.DecodeConfig, webp.Decode},
	"image/bmp":    {bmp.DecodeConfig, bmp.Decode},
	"image/x-icon": {iconConfig, decodeIcon},
}

// survive is deferred by whatever calls a decoder.
func survive(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

// Size reads the size of a picture made of pixels, and refuses one that is too large to decode.
func Size(file io.ReadSeeker) (image.Point, error) {
	h, err := measure(file)
	return h.size(h.stored), err
}

// header is what is known of a picture before its pixels are read.
type header struct {
	format
	orientation
	stored image.Point
}

func measure(file io.ReadSeeker) (h header, err error) {
	defer survive(&err)
	buffered := bufio.NewReader(file)
	head, _ := buffered.Peek(16) // A shorter file fails below.
	kind := http.DetectContentType(head)
	f, known := formats[kind]
	if !known {
		return h, errDamaged
	}
	c, err := f.config(buffered)
	switch {
	case err != nil || c.Width <= 0 || c.Height <= 0:
		return h, errDamaged
	case c.Width > mostPixels/c.Height:
		return h, fmt.Errorf("it is %d × %d, and the limit is %d megapixels", c.Width, c.Height, mostPixels>>20)
	}
	h.format, h.stored = f, image.Pt(c.Width, c.Height)
	if _, err = file.Seek(0, io.SeekStart); err == nil && kind == "image/jpeg" {
		h.orientation = jpegOrientation(file)
	}
	return h, err
}

// Decode returns a picture made of pixels, the right way up.
func Decode(file io.ReadSeeker) (_ image.Image, err error) {
	defer survive(&err)
	h, err := measure(file)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	whole, err := h.decode(bufio.NewReader(file))
	if err != nil || whole.Bounds().Empty() {
		return nil, errDamaged
	}
	return h.upright(whole), nil
}

// Scalable is a picture that can be painted at any size.
type Scalable struct {
	Size  image.Point
	paint func(*image.RGBA)
}

// Open takes an SVG as well as what Decode does.
func Open(data []byte) (_ *Scalable, err error) {
	defer survive(&err)
	if _, pixels := formats[http.DetectContentType(data)]; !pixels {
		return openSVG(data)
	}
	whole, err := Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return &Scalable{whole.Bounds().Size(), func(to *image.RGBA) { draw.BiLinear.Scale(to, to.Rect, whole, whole.Bounds(), draw.Over, nil) }}, nil
}

// Paint draws over the whole of an image, as far as the picture can be drawn.
func (s *Scalable) Paint(to *image.RGBA) {
	defer survive(new(error))
	s.paint(to)
}

// Thumbnail returns a picture as a PNG whose longer side is given, which is safe to hand to Fyne.
func Thumbnail(data []byte, side int) ([]byte, error) {
	whole, err := Open(data)
	if err != nil {
		return nil, err
	}
	size := whole.Size.Mul(side).Div(max(whole.Size.X, whole.Size.Y))
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X), max(1, size.Y)))
	whole.Paint(small)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, small)
	return encoded.Bytes(), err
}

package textview

import (
	"image"
	"io"
	"os"

	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"

	"berth/ui/native"
	pictures "berth/ui/picture"
)

// decoding lets one picture at a time take the memory of its full size.
var decoding = make(chan struct{}, 1)

// picture is a local image. It is decoded when it is first drawn.
type picture struct {
	path   string
	size   image.Point
	object *canvas.Image
}

// openPicture reads only the size. It returns nil for what is not an image of a size to show.
func openPicture(path string, scale float32, widest int) *picture {
	size, err := readImage(path, pictures.Size)
	if err != nil {
		return nil
	}
	const tallest = 4096
	scale = min(scale, float32(widest)/float32(size.X), tallest/float32(size.Y))
	return &picture{path: path, size: image.Pt(max(1, int(float32(size.X)*scale)), max(1, int(float32(size.Y)*scale)))}
}

func readImage[T any](path string, decode func(io.ReadSeeker) (T, error)) (decoded T, err error) {
	// Opening a pipe would never return.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return decoded, os.ErrInvalid
	}
	file, err := os.Open(path)
	if err != nil {
		return decoded, err
	}
	defer func() { _ = file.Close() }()
	return decode(file)
}

// load fills the picture's object in the background, and then calls ready. It gives up if by
// its turn the picture is no longer wanted.
func (p *picture) load(wanted func() bool, ready func()) {
	p.object = &canvas.Image{ScaleMode: canvas.ImageScaleFastest}
	go func() {
		decoding <- struct{}{}
		native.Do(func() {
			if !wanted() {
				p.object = nil
				<-decoding
				return
			}
			go p.decode(ready)
		})
	}()
}

func (p *picture) decode(ready func()) {
	defer func() { <-decoding }()
	whole, err := readImage(p.path, pictures.Decode)
	if err != nil {
		return
	}
	scaled := image.NewRGBA(image.Rectangle{Max: p.size})
	draw.BiLinear.Scale(scaled, scaled.Rect, whole, whole.Bounds(), draw.Src, nil)
	native.Do(func() {
		p.object.Image = scaled
		p.object.Refresh()
		ready()
	})
}

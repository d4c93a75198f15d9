package textview

import (
	"image"
	_ "image/gif" // The formats that a picture may have.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	"fyne.io/fyne/v2/canvas"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"berth/ui/native"
)

const mostPixels = 64 << 20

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
	config, err := readImage(path, image.DecodeConfig)
	if err != nil || config.Width <= 0 || config.Height <= 0 || config.Width*config.Height > mostPixels {
		return nil
	}
	const tallest = 4096
	scale = min(scale, float32(widest)/float32(config.Width), tallest/float32(config.Height))
	return &picture{path: path, size: image.Pt(max(1, int(float32(config.Width)*scale)), max(1, int(float32(config.Height)*scale)))}
}

func readImage[T any](path string, decode func(io.Reader) (T, string, error)) (decoded T, err error) {
	// Opening a pipe would never return.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return decoded, os.ErrInvalid
	}
	file, err := os.Open(path)
	if err != nil {
		return decoded, err
	}
	defer func() { _ = file.Close() }()
	decoded, _, err = decode(file)
	return decoded, err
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
	whole, err := readImage(p.path, image.Decode)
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

package documentview

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // The formats that a file tab shows.
	_ "image/jpeg"
	_ "image/png"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/srwiley/oksvg"
	"github.com/srwiley/rasterx"
	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"berth/ui/kit"
	"berth/ui/native"
	"berth/ui/termview"
)

const mostPixels = 64 << 20

// picture shows an image whole, and no larger than it is. It decodes and scales off the UI thread.
type picture struct {
	kit.Drawing
	inert
	natural image.Point
	// paint draws the image over the whole of its argument.
	paint func(*image.RGBA)
	// loads counts the images given, and painted is the size at which the latest is or will be shown.
	loads    int
	painted  image.Point
	painting bool
	shown    *canvas.Image
}

func newPicture() *picture {
	p := &picture{shown: &canvas.Image{ScaleMode: canvas.ImageScaleFastest}}
	p.Init(p, nil, p.arrange, p.shown)
	return p
}

func (p *picture) load(path string, data []byte, done func(error)) {
	p.loads++
	load := p.loads
	go func() {
		natural, paint, err := decode(path, data)
		native.Do(func() {
			if load == p.loads {
				p.natural, p.paint, p.painted = natural, paint, image.Point{}
				p.Refresh()
				done(err)
			}
		})
	}()
}

func decode(path string, data []byte) (natural image.Point, paint func(*image.RGBA), err error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil && strings.EqualFold(filepath.Ext(path), ".svg") {
		return decodeSVG(data)
	}
	if err == nil && int64(config.Width)*int64(config.Height) > mostPixels {
		return natural, nil, fmt.Errorf("it is %d × %d, and the limit is %d megapixels", config.Width, config.Height, mostPixels>>20)
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || whole.Bounds().Empty() {
		return natural, nil, errors.New("it is damaged, or is not a PNG, JPEG, GIF, WebP or BMP")
	}
	return whole.Bounds().Size(), func(to *image.RGBA) { draw.BiLinear.Scale(to, to.Rect, whole, whole.Bounds(), draw.Over, nil) }, nil
}

func decodeSVG(data []byte) (natural image.Point, paint func(*image.RGBA), err error) {
	// The library panics on some drawings.
	defer func() {
		if recover() != nil || natural.X <= 0 || natural.Y <= 0 {
			paint, err = nil, errors.New("it is not an SVG with a size")
		}
	}()
	if !kit.DrawableSVG(data) {
		return natural, nil, nil
	}
	icon, err := oksvg.ReadIconStream(bytes.NewReader(data))
	if err != nil {
		return natural, nil, err
	}
	return image.Pt(int(icon.ViewBox.W), int(icon.ViewBox.H)), func(to *image.RGBA) {
		defer func() { _ = recover() }()
		width, height := to.Rect.Dx(), to.Rect.Dy()
		icon.SetTarget(0, 0, float64(width), float64(height))
		icon.Draw(rasterx.NewDasher(width, height, rasterx.NewScannerGV(width, height, to, to.Rect)), 1)
	}, nil
}

func (p *picture) arrange(room fyne.Size) {
	c := fyne.CurrentApp().Driver().CanvasForObject(p)
	scale, margin := float32(1), 2*kit.Px(16)
	if c != nil {
		scale = termview.Scale(c)
	}
	if p.paint == nil || room.Width <= margin || room.Height <= margin {
		return
	}
	width, height := float32(p.natural.X), float32(p.natural.Y)
	fit := scale * min(1, (room.Width-margin)/width, (room.Height-margin)/height)
	size := image.Pt(max(1, int(width*fit)), max(1, int(height*fit)))
	width, height = float32(size.X)/scale, float32(size.Y)/scale
	kit.Place(p.shown, float32(int(room.Width-width)/2), float32(int(room.Height-height)/2), width, height)
	if size == p.painted || p.painting {
		return
	}
	p.painted, p.painting = size, true
	go func(paint func(*image.RGBA)) {
		pixels := chequered(size)
		paint(pixels)
		native.Do(func() {
			p.shown.Image, p.painting = pixels, false
			p.shown.Refresh()
			p.Refresh()
		})
	}(p.paint)
}

// chequered returns the ground that shows through where an image is clear.
func chequered(size image.Point) *image.RGBA {
	const square = 8
	ground := image.NewRGBA(image.Rectangle{Max: size})
	for i := 0; i < len(ground.Pix); i += 4 {
		x, y := i/4%size.X, i/4/size.X
		grey := uint8(0xd8 + 0x14*((x/square+y/square)%2))
		copy(ground.Pix[i:], []uint8{grey, grey, grey, 0xff})
	}
	return ground
}

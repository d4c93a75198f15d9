package documentview

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"berth/ui/kit"
	"berth/ui/native"
	pictures "berth/ui/picture"
	"berth/ui/termview"
)

// picture shows an image whole, and no larger than it is. It decodes and scales off the UI thread.
type picture struct {
	kit.Drawing
	inert
	source *pictures.Scalable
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

func (p *picture) load(data []byte, done func(error)) {
	p.loads++
	load := p.loads
	go func() {
		source, err := pictures.Open(data)
		native.Do(func() {
			if load == p.loads {
				p.source, p.painted = source, image.Point{}
				p.Refresh()
				done(err)
			}
		})
	}()
}

func (p *picture) arrange(room fyne.Size) {
	c := fyne.CurrentApp().Driver().CanvasForObject(p)
	scale, margin := float32(1), 2*kit.Px(16)
	if c != nil {
		scale = termview.Scale(c)
	}
	if p.source == nil || room.Width <= margin || room.Height <= margin {
		return
	}
	width, height := float32(p.source.Size.X), float32(p.source.Size.Y)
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
	}(p.source.Paint)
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

package picture

import (
	"image"
	"io"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// orientation is what sets a picture's stored pixels upright: swapping its axes, and then mirroring.
type orientation struct{ swapped, mirrorX, mirrorY bool }

// exifOrientations is by the value of the EXIF tag.
var exifOrientations = map[uint16]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {swapped: true},
	6: {swapped: true, mirrorX: true},
	7: {swapped: true, mirrorX: true, mirrorY: true},
	8: {swapped: true, mirrorY: true},
}

// jpegOrientation takes a picture whose EXIF data is damaged as it is stored.
func jpegOrientation(file io.ReadSeeker) (found orientation) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: imagemeta.JPEG, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			found = exifOrientations[value]
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

func (o orientation) size(stored image.Point) image.Point {
	if o.swapped {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

func (o orientation) upright(stored image.Image) image.Image {
	if o == (orientation{}) {
		return stored
	}
	size := o.size(stored.Bounds().Size())
	m := f64.Aff3{1, 0, 0, 0, 1, 0}
	if o.swapped {
		m = f64.Aff3{0, 1, 0, 1, 0, 0}
	}
	if o.mirrorX {
		m[0], m[1], m[2] = -m[0], -m[1], float64(size.X)
	}
	if o.mirrorY {
		m[3], m[4], m[5] = -m[3], -m[4], float64(size.Y)
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(turned, m, stored, stored.Bounds(), draw.Src, nil)
	return turned
}

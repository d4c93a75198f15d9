package glyph

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

func TestProseMayStartLeftOfThePicture(t *testing.T) {
	drawn := func(left int, x float32) []byte {
		dst := image.NewRGBA(image.Rect(left, 0, left+16, 16))
		OpenProse(ProseSpec{Em: 14}).Draw(dst, x, 12, "W", false, color.NRGBA{A: opaque})
		return dst.Pix
	}
	if cut := drawn(0, -2.25); !bytes.Equal(cut, drawn(10, 7.75)) || bytes.Count(cut, []byte{0}) == len(cut) {
		t.Error("the rest of the glyph is misplaced or missing")
	}
}

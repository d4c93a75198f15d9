package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func iconOf(body []byte, claimed uint32) []byte {
	head := []byte{0, 0, 1, 0, 1, 0, 16, 16, 0, 0, 1, 0, 32, 0}
	return slices.Concat(binary.LittleEndian.AppendUint32(head, claimed), []byte{22, 0, 0, 0}, body)
}

func drawing(body string) []byte { return []byte(`<svg viewBox="0 0 16 8">` + body + `</svg>`) }

func TestAHarmfulPictureIsAnErrorAndCostsLittle(t *testing.T) {
	for name, data := range map[string][]byte{
		"an icon with a short bitmap":  iconOf([]byte{40, 0}, 2),
		"an icon that claims 3 GiB":    iconOf([]byte{40, 0}, 3<<30),
		"a GIF of 4,000 megapixels":    []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"a drawing that uses itself":   drawing(`<defs><g id="a"><use href="#a"/></g></defs><use href="#a"/>`),
		"a drawing that multiplies":    drawing(`<defs><g id="a">` + strings.Repeat(`<path d="M0 0h1"/>`, 2000) + `</g></defs>` + strings.Repeat(`<use href="#a"/>`, 2000)),
		"a drawing that pops too much": drawing(`<defs><g><g><g><path id="a"/></g></g></g></defs><use href="#a"/>`),
		"half a drawing":               []byte(`<svg><defs>`),
		"nothing":                      nil,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, sizeErr := Size(bytes.NewReader(data))
		_, err := Thumbnail(data, 16)
		if runtime.ReadMemStats(&after); err == nil || sizeErr == nil || after.TotalAlloc-before.TotalAlloc > 16<<20 {
			t.Errorf("%s: %v and %v, after %d bytes", name, sizeErr, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestThumbnailsKeepShapeAndColour(t *testing.T) {
	white := image.NewGray(image.Rect(0, 0, 16, 8))
	copy(white.Pix, bytes.Repeat([]byte{0xff}, len(white.Pix)))
	var plain bytes.Buffer
	if err := png.Encode(&plain, white); err != nil {
		t.Fatal(err)
	}
	const fill = `<path id="a" d="M0 0h16v8h-16z" fill="#fff"/>`
	for name, data := range map[string][]byte{
		"PNG":            plain.Bytes(),
		"icon":           iconOf(plain.Bytes(), uint32(plain.Len())),
		"Latin-1 SVG":    append([]byte(`<?xml version="1.0" encoding="iso-8859-1"?>`), drawing("<!-- \xe9 --><defs>"+fill+`</defs><use href="#a"/>`)...),
		"endless dashes": drawing(`<path d="M0 0h16" stroke="red" stroke-dasharray="1e-30"/>` + fill),
	} {
		encoded, err := Thumbnail(data, 32)
		if err != nil {
			t.Fatal(name, err)
		}
		small, err := Decode(bytes.NewReader(encoded))
		if err != nil {
			t.Fatal(name, err)
		}
		if _, green, _, _ := small.At(30, 14).RGBA(); small.Bounds().Size() != image.Pt(32, 16) || green != 0xffff {
			t.Errorf("%s: %v with %v in its corner", name, small.Bounds(), small.At(30, 14))
		}
	}
}

func TestAJPEGIsTurnedAsItsEXIFDataSays(t *testing.T) {
	marked := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(marked, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, marked, nil); err != nil {
		t.Fatal(err)
	}
	wide, tall := image.Pt(32, 16), image.Pt(16, 32)
	// For each value of the tag, the size and where the first stored pixel goes. 0 and 9 mean nothing.
	for value, want := range [][2]image.Point{
		{wide, {0, 0}}, {wide, {0, 0}}, {wide, {31, 0}}, {wide, {31, 15}}, {wide, {0, 15}},
		{tall, {0, 0}}, {tall, {15, 0}}, {tall, {15, 31}}, {tall, {0, 31}}, {wide, {0, 0}},
	} {
		const upToValue = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"
		data := slices.Concat([]byte(upToValue), []byte{byte(value)}, make([]byte, 6), plain.Bytes()[2:])
		size, sizeErr := Size(bytes.NewReader(data))
		whole, err := Decode(bytes.NewReader(data))
		if err != nil || sizeErr != nil {
			t.Fatal(value, err, sizeErr)
		}
		if _, green, _, _ := whole.At(want[1].X, want[1].Y).RGBA(); size != want[0] || whole.Bounds().Size() != size || green < 0xf000 {
			t.Errorf("%d: measured %v, decoded %v, with %#x at %v", value, size, whole.Bounds(), green, want[1])
		}
	}
}

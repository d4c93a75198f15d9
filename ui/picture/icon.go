package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"slices"

	"github.com/fyne-io/image/ico"
)

func iconConfig(file io.Reader) (image.Config, error) { return ico.DecodeConfig(widestIcon(file)) }

func decodeIcon(file io.Reader) (image.Image, error) { return ico.Decode(widestIcon(file)) }

// widestIcon cuts an icon file down to its widest whole picture, or to nothing. The library
// allocates whatever length an entry claims, and measures only the first but decodes them all.
func widestIcon(file io.Reader) io.Reader {
	const longestFile, headerSize, entrySize, lengthAt, offsetAt = 8 << 20, 6, 16, 8, 12
	data, err := io.ReadAll(io.LimitReader(file, longestFile))
	if err != nil || len(data) < headerSize {
		return bytes.NewReader(nil)
	}
	order := binary.LittleEndian
	count := min(int(order.Uint16(data[4:])), (len(data)-headerSize)/entrySize)
	var widest, body []byte
	for entry := range slices.Chunk(data[headerSize:][:count*entrySize], entrySize) {
		length, offset := int64(order.Uint32(entry[lengthAt:])), int64(order.Uint32(entry[offsetAt:]))
		// A width of 0 means 256, which taking one from a byte puts last.
		if offset+length <= int64(len(data)) && (widest == nil || entry[0]-1 >= widest[0]-1) {
			widest, body = entry, data[offset:offset+length]
		}
	}
	if widest == nil {
		return bytes.NewReader(nil)
	}
	return bytes.NewReader(slices.Concat([]byte{0, 0, 1, 0, 1, 0}, widest[:offsetAt], order.AppendUint32(nil, headerSize+entrySize), body))
}

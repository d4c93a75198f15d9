package native

// #cgo CFLAGS: -x objective-c
// #cgo LDFLAGS: -framework AppKit
// #import <AppKit/AppKit.h>
//
// static int copyPNG(const void *bytes, long length) {
// 	@autoreleasepool {
// 		NSPasteboard *board = [NSPasteboard generalPasteboard];
// 		[board clearContents];
// 		return [board setData:[NSData dataWithBytes:bytes length:length] forType:NSPasteboardTypePNG];
// 	}
// }
import "C"

import (
	"errors"
	"unsafe"
)

// CopyImage puts a PNG on the clipboard, which in Fyne takes only text. Any goroutine may call it.
func CopyImage(png []byte) error {
	if C.copyPNG(unsafe.Pointer(&png[0]), C.long(len(png))) == 0 {
		return errors.New("another program took the clipboard")
	}
	return nil
}

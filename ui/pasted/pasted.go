// Package pasted reads an image from the clipboard, which Fyne cannot do.
package pasted

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// patience is how long the program that holds the clipboard has to hand it over.
const patience = 10 * time.Second

// Image returns the clipboard's image as a PNG. It waits for another program, so it is not for the UI thread.
func Image() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	switch png, err := read(ctx); {
	case err != nil:
		return nil, fmt.Errorf("cannot read the clipboard: %w", err)
	case len(png) == 0:
		return nil, errors.New("the clipboard holds neither text nor an image")
	default:
		return png, nil
	}
}

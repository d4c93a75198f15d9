package pane

import (
	"bytes"
	"slices"
	"sync"

	"berth/term"
)

const (
	// A pane waits for output with a small buffer, and takes large ones only during a flood.
	// Of the sizes from 4 KiB up, 256 KiB moved a flood fastest.
	smallRead, largeRead = 8 << 10, 256 << 10
	// readAhead lets one core read while another parses. When it is used up the program blocks.
	readAhead = 4
	// feedSize bounds the work done under one hold of the lock.
	feedSize = 64 << 10
)

var largeBuffers = sync.Pool{New: func() any { return new([largeRead]byte) }}

func (p *Pane) readOutput(chunks chan<- []byte) {
	defer close(chunks)
	small := make([]byte, smallRead)
	for flooding := false; ; {
		buffer := small
		if flooding {
			buffer = largeBuffers.Get().(*[largeRead]byte)[:]
		}
		n, err := p.process.Read(buffer)
		if flooding {
			chunks <- buffer[:n]
		} else {
			chunks <- bytes.Clone(buffer[:n])
		}
		if err != nil {
			return
		}
		if flooding = n == len(buffer); p.viewed.Load() == 0 {
			p.courtesy.pause(n)
		}
	}
}

func (p *Pane) parseOutput(chunks <-chan []byte) {
	for chunk := range chunks {
		for piece := range slices.Chunk(chunk, feedSize) {
			p.feed(piece)
		}
		if cap(chunk) == largeRead {
			largeBuffers.Put((*[largeRead]byte)(chunk[:largeRead]))
		}
	}
	code := p.process.Wait()
	p.change(func() {
		p.exitCode = &code
		p.terminal.ReleaseInput()
		p.checkWaitersLocked()
	})
	p.listener.Exited(p)
}

func (p *Pane) feed(output []byte) {
	var events []term.Event
	p.change(func() {
		p.terminal.Write(p.writeHeldUpdateLocked(output))
		p.printed += int64(len(output))
		events = p.terminal.TakeEvents()
		p.noteOutputLocked()
		p.checkWaitersLocked()
	})
	for _, event := range events {
		if event.Kind == term.EventInfo {
			p.listener.Changed(p)
		} else {
			p.listener.Event(p, event)
		}
	}
}

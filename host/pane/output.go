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
	for {
		n, err := p.process.Read(small)
		p.handOver(chunks, bytes.Clone(small[:n]))
		if err != nil || n == smallRead && p.readFlood(chunks) != nil {
			return
		}
	}
}

func (p *Pane) handOver(chunks chan<- []byte, chunk []byte) {
	chunks <- chunk
	if p.viewed.Load() == 0 {
		p.courtesy.pause(len(chunk))
	}
}

func (p *Pane) parse(chunk []byte) {
	for piece := range slices.Chunk(chunk, feedSize) {
		p.feed(piece)
	}
	if cap(chunk) == largeRead {
		largeBuffers.Put((*[largeRead]byte)(chunk[:largeRead]))
	}
}

func (p *Pane) parseOutput(chunks <-chan []byte) {
	for chunk := range chunks {
		if p.parse(chunk); len(chunk) == largeRead && lingers {
			p.parseFlood(chunks)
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

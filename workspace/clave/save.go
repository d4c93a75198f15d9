package clave

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/natefinch/atomic"
	"github.com/tailscale/hujson"

	"berth/workspace/clave/jsonc"
)

// Slot says which group of a file to replace. Name is the one that it was loaded with.
type Slot struct {
	Index int    `json:"index"`
	Name  string `json:"name"`
}

// NewGroup is the Slot that adds a group, creating the file if there is none.
var NewGroup = Slot{Index: -1}

// ErrChanged means that the group to replace is no longer where it was loaded from.
var ErrChanged = errors.New("the file has changed since it was loaded; look at it and save again")

// Saved is the outcome of Save.
type Saved struct {
	// File is the file as it now is, and Slot is where the group went.
	File *File `json:"file"`
	Slot Slot  `json:"slot"`
	// Before is the digest of what was on disk, and After is File's. After may be
	// trusted only if Before is empty or was trusted, and so is where the group came from.
	Before Digest `json:"before,omitempty"`
	After  Digest `json:"after,omitempty"`
}

// emptyFile is what a new file starts from. Its root is filled in as a new group would be.
const emptyFile = "{\n  \"$schema\": \"clave/1.0\"\n}\n"

// saving keeps one save from undoing another that it overlaps.
var saving sync.Mutex

// Save writes a group into a file, atomically, changing only the text whose meaning differs.
// Fields left empty take their defaults. The error is a *Problem.
func Save(path, root string, slot Slot, group Group) (Saved, error) {
	source, err := locate(path, root)
	if err != nil {
		return Saved{}, err
	}
	saving.Lock()
	defer saving.Unlock()
	original, err := source.read()
	creating := slot == NewGroup && errors.Is(err, fs.ErrNotExist)
	if creating {
		original = []byte(emptyFile)
	} else if err != nil {
		return Saved{}, err
	}
	before, document, err := source.decode(original)
	if err != nil {
		return Saved{}, err
	}
	top := document.Root()
	switch {
	case creating:
		top.MarkNew()
		slot.Index = 0
	case slot == NewGroup:
		addGroup(top, before.Groups)
		slot.Index = len(before.Groups)
	case slot.Index < 0 || slot.Index >= len(before.Groups) || before.Groups[slot.Index].Name != slot.Name:
		return Saved{}, fileProblem(source.Path, ErrChanged)
	}
	place := groupPlaces(nil, top, source.Path)[slot.Index]
	place.shape.write(place.scope(nil, source.Root), place.node, group)

	edited, err := document.Bytes()
	if err == nil && len(edited) > maxFileSize {
		err = errTooLarge(maxFileSize)
	}
	if err != nil {
		return Saved{}, cannotSave(source.Path, err)
	}
	after, _, err := source.decode(edited)
	if err != nil {
		return Saved{}, err
	}
	if creating {
		err = create(source.Path, edited)
	} else if !bytes.Equal(edited, original) {
		err = replace(source.Path, edited)
	}
	if err != nil {
		return Saved{}, cannotSave(source.Path, err)
	}
	slot.Name = after.Groups[slot.Index].Name
	return Saved{File: after, Slot: slot, Before: before.Digest, After: after.Digest}, nil
}

func cannotSave(path string, err error) error {
	return fileProblem(path, fmt.Errorf("cannot save: %w", withoutPath(err)))
}

// addGroup appends an empty group, first moving a lone one into the multi-group form.
func addGroup(top *jsonc.Node, groups []Group) {
	if top.Member(groupsKey).Kind() != jsonc.Array {
		// Its default name, the file's, would be lost in the move.
		if name := top.Member("name", groupShape.keys...); text.read(&scope{}, name) == "" {
			name.Set(hujson.String(groups[0].Name))
		}
		top.Nest(groupsKey, fileKeys...)
	}
	order := make([]int, len(groups))
	for i := range order {
		order[i] = i
	}
	top.Member(groupsKey).Arrange(append(order, jsonc.Added))
}

// create claims the name first, which gives the file the usual mode and never replaces another.
func create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := cmp.Or(claim.Close(), replace(path, data)); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// Renaming over a read-only file would succeed.
	if info, err := os.Stat(target); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fs.ErrPermission
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}

// MakeMyCopy copies a file in .clave/workspaces to the personal one that Discover
// prefers for workspaceID. The error wraps fs.ErrExist if there is one already.
func MakeMyCopy(file *File, workspaceID string) (Source, error) {
	dir := filepath.Dir(file.Path)
	if dir != SharedDir(ProjectDir(file.Path)) {
		return Source{}, fileProblem(file.Path, errors.New("a personal file can only replace one in .clave/workspaces; move this one to .clave/workspaces/default.clave first"))
	}
	if !isValidID(workspaceID) {
		return Source{}, fileProblem(file.Path, fmt.Errorf("%q cannot name a personal file; choose another workspace id", workspaceID))
	}
	data, err := Source{Path: file.Path}.read()
	if err != nil {
		return Source{}, err
	}
	personal := Source{Path: filepath.Join(dir, workspaceID+Extension), Root: file.Root}
	if err := create(personal.Path, data); err != nil {
		return Source{}, cannotSave(personal.Path, err)
	}
	return personal, nil
}

func isValidID(id string) bool {
	return id != "" && !strings.EqualFold(id, defaultID) && !strings.ContainsAny(id, `/\:`) && filepath.IsLocal(id+Extension)
}

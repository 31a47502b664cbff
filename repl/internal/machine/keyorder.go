package machine

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tidwall/btree"

	"cogpad/internal/mirror"
	"cogpad/internal/weakmap"
)

// A range over a map sorts the keys, which is cheap beside a whole loop but not
// beside one that takes a key and stops. So a large map whose loops keep
// stopping early has its keys kept in order from one loop to the next.

const (
	fewKeys         = 32 // are sorted anew for every loop
	unfinishedLoops = 2  // in a row mark a map as a worklist
)

// keyOrders holds what a machine knows of its large maps.
type keyOrders struct {
	byMap weakmap.Map[*keyOrder]
	trees atomic.Int64 // while it is 0, changes to maps need not be noted
}

type keyTree = btree.BTreeG[mirror.Value]

// A keyOrder follows one map.
type keyOrder struct {
	all *keyOrders

	mu         sync.Mutex
	unfinished int
	tree       *keyTree // nil unless the map is a worklist
	changes    int      // since the last loop began
}

func (o *keyOrder) setTree(tree *keyTree) {
	if o.tree != nil {
		o.all.trees.Add(-1)
	}
	if o.tree = tree; tree != nil {
		o.all.trees.Add(1)
	}
}

// forget returns to sorting.
func (o *keyOrder) forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unfinished = 0
	o.setTree(nil)
}

// begin returns the keys that m has now, or nil if the loop is to sort them.
func (o *keyOrder) begin(m mirror.Value) *keyTree {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.changes = 0
	if o.unfinished++; o.unfinished <= unfinishedLoops {
		return nil
	}
	if o.tree == nil || o.tree.Len() != m.Data.Len() { // compiled code, such as json's, adds keys unseen
		o.setTree(treeOf(m))
	}
	if o.tree == nil {
		return nil
	}
	return o.tree.Copy()
}

// treeOf returns nil for keys that have no strict order, such as NaNs.
func treeOf(m mirror.Value) *keyTree {
	less := func(a, b mirror.Value) bool { return mirror.Compare(a, b) < 0 }
	tree := btree.NewBTreeGOptions(less, btree.Options{Degree: 6, NoLocks: true}) // each loop copies a path of nodes
	for _, entry := range m.Entries() {
		if _, tied := tree.Load(entry.Key); tied || isNaN(entry.Key.Data) {
			return nil
		}
	}
	return tree
}

func isNaN(key reflect.Value) bool { return !key.Equal(key) }

// of returns the order of the map at m, if any map is a worklist and that one is followed.
func (all *keyOrders) of(m unsafe.Pointer) *keyOrder {
	if all.trees.Load() == 0 {
		return nil
	}
	order, _ := all.byMap.Get(*(*unsafe.Pointer)(m))
	return order
}

// note records that a key has been set or deleted.
func (o *keyOrder) note(key mirror.Value, present bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch o.changes++; {
	case o.tree == nil:
	case o.changes > o.tree.Len()+fewKeys || isNaN(key.Data):
		o.setTree(nil)
	case present:
		o.tree.Set(key)
	default:
		o.tree.Delete(key)
	}
}

// expects reports whether the tree takes key to be in the map.
func (o *keyOrder) expects(key mirror.Value) (found bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.tree != nil {
		_, found = o.tree.Get(key)
	}
	return found
}

// A mapCursor goes in order through the keys that a map had when its loop began.
type mapCursor struct {
	m     mirror.Value
	order *keyOrder // nil for a small map

	sorted []mirror.Entry // those still to come, if there is no tree
	tree   *keyTree
	last   mirror.Value // the latest key from the tree

	plain  *plainKeys // in place of sorted, if the type has them
	passed int
	word   unsafe.Pointer // of the type
}

func (all *keyOrders) cursor(t *Type, m mirror.Value) *mapCursor {
	c := &mapCursor{m: m, word: t.word}
	if m.Data.Len() > fewKeys {
		c.order = all.byMap.Ensure(m.Data.UnsafePointer(), func() *keyOrder { return &keyOrder{all: all} })
		c.tree = c.order.begin(m)
	}
	if c.tree == nil && t.HasPlainKeys() {
		c.plain = t.keysInOrder(m.Data)
	} else if c.tree == nil {
		c.sorted = m.Entries()
	}
	return c
}

// next returns the next entry. Only one with a NaN for its key is sure to have its Elem.
func (c *mapCursor) next() (entry mirror.Entry, ok bool) {
	switch {
	case c.m.Data.Len() == 0:
	case c.tree == nil && len(c.sorted) > 0:
		entry, ok, c.sorted = c.sorted[0], true, c.sorted[1:]
	case c.tree != nil && !c.last.IsValid():
		entry.Key, ok = c.tree.Min()
	case c.tree != nil:
		c.tree.Ascend(c.last, func(key mirror.Value) bool {
			entry.Key, ok = key, mirror.Compare(key, c.last) > 0
			return !ok
		})
	}
	if c.last = entry.Key; !ok && c.order != nil {
		c.order.forget()
	}
	return entry, ok
}

// missed is told that the latest key is no longer in the map. If compiled code
// deleted it, that may have added others too, and the tree cannot be trusted.
func (c *mapCursor) missed() {
	if c.tree == nil || !c.order.expects(c.last) {
		return
	}
	c.sorted = slices.DeleteFunc(c.m.Entries(), func(entry mirror.Entry) bool {
		_, known := c.tree.Get(entry.Key)
		return known && mirror.Compare(entry.Key, c.last) < 0
	})
	c.tree = nil
	c.order.forget()
}

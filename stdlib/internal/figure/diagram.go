package figure

// A Diagram is a plot that has no axes and lays itself out, such as a mapping
// between two structures. Its text must already be safe to draw.
type Diagram interface {
	// Words is everything that it says, in a fixed order, links too. A saved
	// file records their digest, so they must not depend on the layout.
	Words() []string
	// Sketch draws it in lines of text, of at most width columns.
	Sketch(width int, colored bool) []string
	// Size is the room that it would like, in points.
	Size(Typeface) (width, height float64)
	// Paint draws it, or says why it cannot. The canvas has at least the room that
	// Size asked for: on a smaller page the typeface is made smaller first.
	Paint(Canvas) error
}

// A Typeface measures text, in points.
type Typeface interface {
	FontSize() float64
	Width(text string, bold bool) float64
}

// A Canvas is where a Diagram is painted. Lengths are in points, from the top left corner.
type Canvas interface {
	Typeface
	Size() (width, height float64)
	// Text writes a line whose capitals are centred on at.Y. Align is the share
	// of its width that lies before at.X: 0, 0.5 or 1.
	Text(text string, at XY, align float64, bold bool)
	// Line joins points, in the style's colour and dash.
	Line(style Style, points ...XY)
	// Box outlines a rectangle in the style's colour and dash, and tints it unless the style is hollow.
	Box(style Style, topLeft, bottomRight XY)
}

// An XY is a place on a Canvas.
type XY struct{ X, Y float64 }

package screen

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image/png"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/iterm2"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"

	"cogpad/stdlib/event"
)

// Sixels are never scaled, so they assume narrow characters. The others are drawn fine and scaled down.
var pixelsPerColumn = map[string]int{"kitty": 18, "iterm2": 18, "sixel": 8}

const usualCellRatio = 2

// imageSequence shows a picture, and leaves the cursor on the line below it.
func imageSequence(v *event.Value, d Display) (string, error) {
	if d.Images == "iterm2" {
		return ansi.ITerm2(iterm2.File{
			Inline: true, Size: int64(len(v.PNG)), Width: iterm2.Cells(v.Columns),
			Content: base64.StdEncoding.AppendEncode(nil, v.PNG),
		}) + "\n", nil
	}
	pixels, err := png.Decode(bytes.NewReader(v.PNG))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	switch size := pixels.Bounds().Size(); d.Images {
	case "kitty":
		// Given only the columns, some terminals keep the picture's own height, and so stretch it.
		rows := math.Round(float64(v.Columns*size.Y) / float64(size.X) / cmp.Or(d.CellRatio, usualCellRatio))
		err = kitty.EncodeGraphics(&out, pixels, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG,
			Columns: v.Columns, Rows: max(int(rows), 1), Chunk: true, Quiet: 2,
		})
		return out.String() + "\n", err
	case "sixel":
		err = new(sixel.Encoder).Encode(&out, pixels)
		return ansi.SixelGraphics(0, 1, 0, []byte(out.String())) + "\n", err
	}
	return "", fmt.Errorf("unknown image protocol %q", d.Images)
}

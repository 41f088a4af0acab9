// Package scripts holds the scripts that the command runs too.
package scripts

import _ "embed"

// Pin is pin.sh.
//
//go:embed pin.sh
var Pin string

// Zeroes all that the last drawing of the lattice set.
#include "shaders/effects/lattice/lattice.glsl"

layout(local_size_x = 64) in;

void main() {
  int entry = listed_side();
  if (entry < 0) return;
  int cell = entry >> 3;
  set_lattice_word(kLatticeHeadWords + cell / kBrickCells, 0u);
  set_lattice_word(lattice.cells + cell, 0u);
  for (int word = 0; word <= kLightWord; ++word) {
    set_lattice_word(side_word(cell, entry & 7, word), 0u);
  }
}

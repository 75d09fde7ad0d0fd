// Works out each brick's gap, and closes the list of sides.
#include "shaders/effects/lattice/lattice.glsl"

layout(local_size_x = 64) in;

layout(location = 0) uniform int brick_count;

const int kReach = 3;

void main() {
  int number = int(gl_GlobalInvocationID.x);
  if (number == 0) {
    uint count = lattice_word(kListedWord);
    uint groups = (count + kListGroup - 1) / kListGroup;
    uint rows = groups / 65535u + 1u;
    set_lattice_word(0, (groups + rows - 1u) / rows);
    set_lattice_word(1, rows);
    set_lattice_word(2, 1u);
    set_lattice_word(kListLengthWord, count);
    set_lattice_word(kListedWord, 0u);
  }
  if (number >= brick_count) return;
  ivec4 bricks = lattice.levels[level_of_brick(number)].bricks;
  ivec3 own = brick_at(bricks, number);
  int gap = kReach + 1;
  for (int z = -kReach; z <= kReach; ++z) {
    for (int y = -kReach; y <= kReach; ++y) {
      for (int x = -kReach; x <= kReach; ++x) {
        ivec3 other = clamp(own + ivec3(x, y, z), ivec3(0), bricks.xyz - 1);
        bool holds = lattice_word(kLatticeHeadWords + brick_number(bricks, other)) != 0u;
        gap = holds ? min(gap, max(abs(x), max(abs(y), abs(z)))) : gap;
      }
    }
  }
  set_lattice_word(lattice.gaps + number,
                   uint(gap) << 24 | lattice_word(kLatticeHeadWords + number));
}

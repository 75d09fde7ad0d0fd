// Beside libFuzzer's changes of bytes, it adds, moves and removes whole pieces. No change of bytes
// would give a FlatBuffer a field that it lacks, or a robot another link.

#include <algorithm>
#include <random>

#include "tests/fuzz/target.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace oriel::fuzz {
namespace {

std::string_view piece_separator;
std::vector<std::string> spare_pieces;

std::string mutated(std::string_view bytes, std::size_t growth) {
  std::string result(bytes);
  result.resize(std::max<std::size_t>(bytes.size() + growth, 1));
  result.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(result.data()), bytes.size(),
                                 result.size()));
  return result;
}

std::string mutated_input(std::string_view input, std::minstd_rand random) {
  std::vector<std::string_view> pieces = pieces_of(input, piece_separator);
  const auto any = [&](auto& all) { return all.begin() + random() % all.size(); };
  const auto place = any(pieces);
  std::string changed;
  switch (random() % 16) {
    case 0:
      return mutated(input, 64);
    case 1:
      pieces.erase(place);
      break;
    case 2:
      pieces.insert(place + 1, *any(pieces));
      break;
    case 3:
      pieces.insert(place + 1, *any(spare_pieces));
      break;
    case 4:
      *place = *any(spare_pieces);
      break;
    default:
      // A piece that may not grow mostly keeps its offsets.
      *place = changed = mutated(*place, random() % 2 == 0 ? 0 : 64);
  }
  std::string result;
  for (const std::string_view piece : pieces) result += piece;
  return result;
}

}  // namespace

std::vector<std::string_view> pieces_of(std::string_view input, std::string_view separator) {
  std::vector<std::string_view> pieces;
  do {
    pieces.push_back(input.substr(0, input.find(separator, 1)));
    input.remove_prefix(pieces.back().size());
  } while (!input.empty());
  return pieces;
}

void prepare_mutator(std::string_view separator, const std::vector<std::string>& seeds) {
  piece_separator = separator;
  for (const std::string& seed : seeds) {
    for (const std::string_view piece : pieces_of(seed, separator))
      spare_pieces.emplace_back(piece);
  }
}

}  // namespace oriel::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  if (oriel::fuzz::spare_pieces.empty()) return LLVMFuzzerMutate(data, size, most);
  auto* text = reinterpret_cast<char*>(data);
  const std::string result = oriel::fuzz::mutated_input({text, size}, std::minstd_rand(seed));
  return result.empty() ? size : result.copy(text, most);
}

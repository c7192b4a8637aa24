#pragma once

// Whether a piece of a CSV file begins within a quoted cell. Nearby bytes cannot always tell, so this looks
// back as far as it must: a little way where quotes are common, and at worst over the longest row allowed.

#include <algorithm>
#include <cstdint>

#include <stagefuse/io/csv/syntax.hpp>
#include <stagefuse/io/file_source.hpp>
#include <stagefuse/io/line_reader.hpp>

namespace stagefuse::detail {

STAGEFUSE_COLD inline quote_effect effect_of_lines(const file_piece& stretch, const csv_dialect& dialect,
                                                   buffer<char>& memory, task& work) {
  quote_effect effect;
  bool has_quotes = false;
  line_reader reader(stretch, memory, work);
  for (std::string_view lines; !(lines = reader.next()).empty();) {
    if (lines.find('"') == std::string_view::npos) continue;
    has_quotes = true;
    const bool settled = effect.is_settled();
    effect.from_outside = ends_inside_quotes(lines, dialect, effect.from_outside);
    effect.from_inside =
        settled ? effect.from_outside : ends_inside_quotes(lines, dialect, effect.from_inside);
  }
  effect.bytes_without_quotes = has_quotes ? -1 : reader.own_bytes();
  return effect;
}

STAGEFUSE_COLD inline quote_effect effect_of_piece(const file_piece& piece, const csv_dialect& dialect,
                                                   task& work) {
  constexpr std::int64_t tail_bytes = 32 << 10;
  buffer<char> memory;
  if (piece.end - piece.begin > 2 * tail_bytes) {
    const quote_effect tail =
        effect_of_lines({piece.file, piece.end - tail_bytes, piece.end}, dialect, memory, work);
    if (tail.is_settled()) return tail;
  }
  return effect_of_lines(piece, dialect, memory, work);
}

STAGEFUSE_COLD inline bool starts_inside_quotes(const file_source& source, const file_piece& piece,
                                                const csv_dialect& dialect, task& work) {
  using enum piece_notes::quoting;
  quote_effect since;  // of the pieces from `earliest` up to this one
  piece_notes::quoting start = unknown;
  for (const file_piece* earliest = &piece;
       earliest->begin != 0 && start == unknown && !since.is_settled();) {
    // A cell that is open for longer than this fails the job, in the task that has its start.
    if (since.bytes_without_quotes > work.whole->settings().max_line_bytes) break;
    piece_notes& notes = source.notes_on(work, *--earliest);
    const quote_effect effect = notes.quotes.get([&] { return effect_of_piece(*earliest, dialect, work); });
    since = {since.from(effect.from_outside), since.from(effect.from_inside),
             effect.bytes_without_quotes < 0 ? 0 : since.bytes_without_quotes + effect.bytes_without_quotes};
    start = notes.start;
  }
  const bool result = since.from(start == inside);
  source.notes_on(work, piece).start = result ? inside : outside;
  return result;
}

}  // namespace stagefuse::detail

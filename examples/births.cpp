// Charts births per year, then shows how the job that counted them was cut into stages and tasks.
//
// usage: births [DIR]
//
// DIR holds the yob*.txt files of the US Social Security Administration's national baby names data.
// A plot and the job's report are written beside the program, as births.svg and births.html.

#include "births/chart.hpp"
#include "births/job.hpp"
#include "births/plot.hpp"
#include "births/synthetic.hpp"
#include "births/temporary_folder.hpp"

#include <stagefuse/stagefuse.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

namespace fs = std::filesystem;
namespace sf = stagefuse;
using births::with_commas;

void print_births(const births::totals& years) {
  std::cout << "Births per year\n\n";
  births::chart{years}.print(std::cout);

  std::int64_t total = 0;
  for (const auto& [year, count] : years) total += count;
  const auto [peak_year, peak] = std::ranges::max(years, {}, &births::totals::value_type::second);
  std::cout << '\n'
            << with_commas(total) << " births from " << years.front().first << " to " << years.back().first
            << ". The most were in " << peak_year << ": " << with_commas(peak) << ".\n";
}

void print_stage_row(const auto& stage, const auto&... cells) {
  std::cout << std::setw(7) << stage;
  ((std::cout << std::setw(14) << cells), ...);
  std::cout << '\n';
}

void print_job(const sf::job_report& job) {
  std::size_t tasks = 0;
  for (const auto& stage : job.stages) tasks += stage.tasks.size();
  std::cout << "\nJob " << job.id << ": " << job.stages.size() << " stages, " << tasks << " tasks, "
            << std::fixed << std::setprecision(1) << job.seconds * 1000 << " ms\n\n";

  print_stage_row("stage", "kind", "tasks", "input", "shuffle write", "shuffle read");
  const auto bytes = [](auto count) { return with_commas(count) + " B"; };
  for (const auto& stage : job.stages) {
    print_stage_row(stage.id, stage.kind == sf::stage_kind::result ? "result" : "shuffle map",
                    stage.tasks.size(), bytes(stage.input_bytes), bytes(stage.shuffle_write_bytes),
                    bytes(stage.shuffle_read_bytes));
  }
}

void save_plot(const births::totals& years, std::string_view title, const fs::path& path) {
  std::ofstream file{path};
  births::plot{years}.write_svg(file, title);
  file.close();
  if (!file) throw std::runtime_error{"cannot write " + path.string()};
}

void report(const std::string& folder, std::string_view title, const fs::path& output) {
  sf::context ctx{sf::options{}};
  auto years = births::per_year(ctx, folder);
  if (years.empty()) throw std::runtime_error{"the yob*.txt files in " + folder + " are all empty"};
  std::ranges::sort(years);

  print_births(years);
  for (const auto& job : ctx.jobs()) print_job(job);

  const fs::path plot = output / "births.svg";
  const fs::path page = output / "births.html";
  save_plot(years, title, plot);
  sf::write_html_report(ctx, page);
  std::cout << "\nPlot:   " << plot.string() << "\nReport: " << page.string() << '\n';
}

void report_on_synthetic_files(const fs::path& output) {
  std::cout
      << "These numbers are synthetic. For real ones, pass a folder of yob*.txt files: see README.md.\n\n";
  const births::temporary_folder folder;
  births::write_synthetic_files(folder.path());
  report(folder.path().string(), "Births per year (synthetic)", output);
}

}  // namespace

int main(int argc, char* argv[]) {
  try {
    if (argc > 2) throw std::invalid_argument{"expected one folder of yob*.txt files, or none"};
    const fs::path output = fs::path{argv[0]}.parent_path();
    argc == 2 ? report(argv[1], "Births per year", output) : report_on_synthetic_files(output);
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    std::cerr << "births: " << failure.what() << '\n';
    return EXIT_FAILURE;
  }
}

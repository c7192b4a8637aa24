#include "spark/answer.hpp"

#include "support/files.hpp"

#include <boost/json/src.hpp>

#include <algorithm>
#include <cmath>

namespace spark {
namespace {

bool nearly_equal(const json::value& a, const json::value& b) {
  if (a.is_array() && b.is_array()) return std::ranges::equal(a.as_array(), b.as_array(), nearly_equal);
  if (!a.is_number() || !b.is_number()) return a == b;
  const auto expected = b.to_number<double>();
  return std::abs(a.to_number<double>() - expected) <= 1e-9 * std::abs(expected);
}

void sort_by_text(json::value* first, json::value* last) {
  std::sort(first, last, [](const json::value& a, const json::value& b) {
    return json::serialize(a) < json::serialize(b);
  });
}

json::value results_of(const answer& given, bool ordered) {
  json::array results = given.results.as_array();
  for (json::value& result : results) {
    if (json::array* records = result.if_array(); records && !ordered)
      sort_by_text(records->begin(), records->end());
  }
  return results;
}

/// [job][stage], with the stages before the last in a fixed order, since that of siblings means nothing.
json::value stages_of(const answer& given, bool with_records) {
  json::array jobs = given.tasks.as_array();
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    json::array& stages = jobs[job].as_array();
    for (std::size_t stage = 0; with_records && stage < stages.size(); ++stage) {
      stages[stage] =
          json::object{{"tasks", stages[stage]}, {"records", given.shuffle_records.at(job).at(stage)}};
    }
    if (!stages.empty()) sort_by_text(stages.begin(), stages.end() - 1);
  }
  return jobs;
}

std::string difference(const std::string& what, const json::value& actual, const json::value& expected) {
  if (nearly_equal(actual, expected)) return {};
  return what + " were " + json::serialize(actual) + ", not " + json::serialize(expected) + "\n";
}

template <class Measure>
json::array per_stage(const std::vector<sf::job_report>& jobs, Measure measure) {
  json::array result;
  for (const sf::job_report& job : jobs) {
    json::array& stages = result.emplace_back(json::array_kind).as_array();
    for (const sf::stage_report& stage : job.stages) stages.push_back(measure(stage));
  }
  return result;
}

}  // namespace

void answer::overwrite_with(const json::object& fields) {
  if (fields.contains("error")) error = "";
  if (fields.contains("results")) {
    error.reset();
    results = fields.at("results");
  }
  if (fields.contains("written")) written = fields.at("written");
  if (fields.contains("tasks")) tasks = fields.at("tasks");
  if (fields.contains("shuffle_records")) shuffle_records = fields.at("shuffle_records");
}

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  return json::parse(text, {}, options);
}

answer sparks_answer(const json::object& recorded) {
  answer result;
  const auto take_from = [&](const json::object& engine) {
    result.overwrite_with(engine);
    if (engine.contains("structure") && engine.at("structure").is_object())
      result.overwrite_with(engine.at("structure").as_object());
  };
  take_from(recorded);
  if (recorded.contains("scala")) take_from(recorded.at("scala").as_object());
  return result;
}

answer our_answer(const json::object& recorded, const program& ours) {
  trial attempt(recorded);
  answer result;
  try {
    ours.run(attempt);
  } catch (const sf::error& failure) {
    result.error = failure.what();
  }
  const auto jobs = attempt.ctx.jobs();
  result.results = attempt.results();
  if (std::filesystem::exists(attempt.path("out")))
    result.written = json::value_from(test::files_under(attempt.path("out")));
  result.tasks = per_stage(jobs, [](const sf::stage_report& stage) { return std::ssize(stage.tasks); });
  result.shuffle_records =
      per_stage(jobs, [](const sf::stage_report& stage) { return stage.shuffle_write_records; });
  return result;
}

std::string difference(const answer& actual, const answer& expected, bool ordered) {
  if (expected.error)
    return actual.error ? "" : "it gave " + json::serialize(actual.results) + ", not an error";
  if (actual.error) return "it failed: " + *actual.error;
  const bool with_records = !expected.shuffle_records.is_null();
  return difference("results", results_of(actual, ordered), results_of(expected, ordered)) +
         difference("files", actual.written, expected.written) +
         difference("stages", stages_of(actual, with_records), stages_of(expected, with_records));
}

}  // namespace spark

#pragma once

#include <nlohmann/json_fwd.hpp>

#include "experiments/study/records.hpp"
#include "experiments/study/stored_pipeline.hpp"

namespace pare {

// From format 1 to format 2.

/// Gives the fields of any file their present names and shapes, before it is decoded.
void migrate_fields(nlohmann::json& tree);

/// In format 1, a search with a filter as scorer held merits in place of scores.
void migrate(const DataSummary& data, JobRecord& record);

/// In format 1, a boosted model was XGBoost's.
void migrate(StoredPipeline& pipeline);

/// For a study of any format that was stored without its protocol: fills in what the other fields tell.
void infer_protocol(StudyRecord& study);

}  // namespace pare

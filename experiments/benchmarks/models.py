"""Each model as both sides spell it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import BaseEstimator
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC


@dataclass(frozen=True)
class Metric:
    pare: str
    scoring: str
    sign: int  # scikit-learn's score, which grows with quality, is pare's times this


@dataclass(frozen=True)
class Model:
    pare: Mapping[str, object]
    estimator: BaseEstimator | None  # None if scikit-learn has no such model
    metric: Metric
    tolerance: float = 0  # relative, for a model that the two sides fit differently


RMSE = Metric("rmse", "neg_root_mean_squared_error", -1)
BALANCED_ACCURACY = Metric("balanced_accuracy", "balanced_accuracy", 1)

RIDGE = Model({"name": "ridge", "alpha": 1}, Ridge(alpha=1), RMSE)
LDA = Model({"name": "lda", "shrinkage": 0}, LinearDiscriminantAnalysis(), BALANCED_ACCURACY)
KNN = Model({"name": "knn", "k": 5}, KNeighborsClassifier(5), BALANCED_ACCURACY)
LINEAR = Model({"name": "linear"}, LinearRegression(), RMSE)
PLS = Model({"name": "pls", "components": 20}, PLSRegression(20, scale=False), RMSE)
LOGISTIC = Model({"name": "logistic", "c": 1}, LogisticRegression(), BALANCED_ACCURACY)
COX_LASSO = Model({"name": "lasso"}, None, Metric("concordance", "", 1))
RBF_SVM = Model({"name": "svm", "kernel": "rbf"}, SVC(), BALANCED_ACCURACY)
LINEAR_SVM = Model({"name": "svm", "kernel": "linear"}, SVC(kernel="linear"), BALANCED_ACCURACY)

# pare's defaults. LightGBM keeps its 20 rows in a leaf, with which it is quicker than without.
LIGHTGBM: dict[str, Any] = {
    "max_depth": 4,
    "num_leaves": 16,
    "min_child_weight": 1,
    "reg_lambda": 1,
    "importance_type": "gain",
    "force_col_wise": True,
    "n_jobs": 1,
    "verbose": -1,
}
BOOSTED_NUMBERS = Model({"name": "boosting"}, LGBMRegressor(**LIGHTGBM), RMSE, tolerance=0.01)
BOOSTED_CLASSES = Model({"name": "boosting"}, LGBMClassifier(**LIGHTGBM), BALANCED_ACCURACY, tolerance=0.01)

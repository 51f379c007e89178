"""Choose the columns that a scikit-learn model should use. Each bit keeps or drops one."""

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB

import simplega as sg

data = load_breast_cancer()
X, X_test, y, y_test = train_test_split(data.data, data.target, random_state=0)


def accuracy(bits):
    if not bits.any():
        return 0
    return cross_val_score(GaussianNB(), X[:, bits == 1], y, cv=3).mean() - 0.001 * bits.sum()


kept = sg.maximize(accuracy, sg.Bits(X.shape[1]), cache=True, max_evaluations=1500, seed=1).x == 1
print("Kept:", ", ".join(data.feature_names[kept]))
# The search has seen the cross-validation score, so only rows that it never saw give a fair figure.
for name, columns in (("all columns", slice(None)), ("those kept", kept)):
    print(f"Test accuracy with {name}: {GaussianNB().fit(X[:, columns], y).score(X_test[:, columns], y_test):.3f}")

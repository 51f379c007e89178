"""Choose the columns that a scikit-learn model should use. Each bit keeps or drops one."""

from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier

import simplega as sg

# Columns 0 to 4 carry the signal, and the other 25 are noise.
X, y = make_classification(600, 30, n_informative=5, n_redundant=0, shuffle=False, random_state=0)
X, X_test, y, y_test = train_test_split(X, y, random_state=0)


def accuracy(bits):
    if not bits.any():
        return 0
    return cross_val_score(KNeighborsClassifier(), X[:, bits == 1], y, cv=3).mean() - 0.002 * bits.sum()


kept = sg.maximize(accuracy, sg.Bits(30), cache=True, max_evaluations=800, seed=1).x == 1
print("Kept columns", kept.nonzero()[0])
# The search has seen the cross-validation score, so only rows that it never saw give a fair figure.
for name, columns in (("all columns", slice(None)), ("those kept", kept)):
    score = KNeighborsClassifier().fit(X[:, columns], y).score(X_test[:, columns], y_test)
    print(f"Test accuracy with {name}: {score:.3f}")

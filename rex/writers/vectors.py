"""Linear algebra on embeddings, which are kept one to a row."""

import numpy as np

type Arrays = dict[str, np.ndarray]  # what a method has fitted, by name

MIN_NORM = 1e-9  # A zero vector is divided by this, and so stays zero.
# Eigenvalues below either of these are rounding error, and their axes mean nothing.
MIN_EIGENVALUE = 1e-9
MIN_EIGENVALUE_SHARE = 1e-5  # of the largest eigenvalue


def l2_normalize(vectors: np.ndarray) -> np.ndarray:
    """Scale vectors to unit length, so that the dot product of two is their cosine similarity.

    Parameters
    ----------
    vectors : (..., D) ndarray

    Returns
    -------
    normalized : (..., D) ndarray
        A zero vector stays zero.
    """
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), MIN_NORM)


def principal_axes(rows: np.ndarray, max_axes: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the principal axes (PCA) of a few long rows, from their Gram matrix.

    Parameters
    ----------
    rows : (N, D) ndarray
        They are not centred here. The method is quick where N is less than D.
    max_axes : int
        The number of axes wanted. There are fewer if the rows span fewer dimensions.

    Returns
    -------
    eigenvalues : (K,) ndarray
        The rows' sum of squares along each axis, the largest first.
    axes : (D, K) ndarray
        Unit columns.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(rows @ rows.T)
    threshold = max(MIN_EIGENVALUE_SHARE * eigenvalues[-1], MIN_EIGENVALUE)
    kept = np.flatnonzero(eigenvalues > threshold)[::-1][:max_axes]
    axes = rows.T @ (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))
    return eigenvalues[kept], axes


def whitening_matrix(differences: np.ndarray, regularization: float) -> np.ndarray:
    """Return the matrix that damps each direction by the spread of `differences` along it.

    Parameters
    ----------
    differences : (N, D) ndarray
        Examples of the variation to damp, such as differences between one writer's pages.
    regularization : float
        It is added to each direction's sum of squares, so that none is amplified without limit.

    Returns
    -------
    matrix : (D, D) ndarray
        Whiten rows with ``rows @ matrix``.
    """
    eigenvalues, axes = np.linalg.eigh(differences.T @ differences)
    return axes / np.sqrt(eigenvalues.clip(0) + regularization)


def sum_by_group(vectors: np.ndarray, groups: np.ndarray, group_count: int) -> np.ndarray:
    """Sum the rows of each group.

    Parameters
    ----------
    vectors : (N, D) ndarray
    groups : (N,) ndarray of int
        Each row's group, from 0. Rows of group -1 are left out.
    group_count : int

    Returns
    -------
    sums : (group_count, D) ndarray
    """
    from scipy.sparse import csr_array

    rows = np.flatnonzero(groups >= 0)
    ones = np.ones(len(rows), vectors.dtype)
    membership = csr_array((ones, (groups[rows], rows)), shape=(group_count, len(vectors)))
    return membership @ vectors


def rows_by_group(groups: np.ndarray) -> list[np.ndarray]:
    """List the rows of each group.

    Parameters
    ----------
    groups : (N,) ndarray of int
        Each row's group, from 0.

    Returns
    -------
    rows : list of ndarray of int
        The rows, in order, of each group from 0 to the highest. A group may be empty.
    """
    group_ends = np.bincount(groups).cumsum()
    return np.split(np.argsort(groups, kind="stable"), group_ends[:-1])

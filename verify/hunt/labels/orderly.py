"""The ways in which people number a graph. A claim may fail on these alone, and random ones would miss them."""

from verify.domains.graphs import Graphs, Labelling


def orderly_labels(n: int, edges: Labelling) -> list[list[int]]:
    """For each of those ways, the new label of each vertex."""
    import networkx as nx

    graph = Graphs(n).graph(edges)
    parts = list(nx.connected_components(graph))
    along_paths = [v for part in parts for v in nx.dfs_preorder_nodes(graph, min(part, key=graph.degree))]
    in_layers = [v for part in parts for v in nx.bfs_tree(graph, max(part, key=graph.degree))]
    by_degree = sorted(graph, key=graph.degree)
    colours = nx.greedy_color(graph, lambda *_: in_layers)  # in this order, a bipartite graph gets its two sides
    by_colour = sorted(graph, key=colours.__getitem__)
    orders = (along_paths, by_degree, by_degree[::-1], in_layers, by_colour)
    return [[order.index(v) for v in range(n)] for order in orders]

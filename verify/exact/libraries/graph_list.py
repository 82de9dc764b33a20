"""The functions of networkx that a claim may call. tests/exact/networkx compares each with its definition.

A row gives the kinds of graph and the weights on which its functions were audited. After a function's name come the
optional arguments that were audited. Any other graph, weight or option is refused.
"""

# A kind is U (undirected) or D (directed), and may have L (loops) and M (parallel edges). With m in place of M, it may
# be of a multigraph class, but with no parallel edges.
NO_GRAPH = ""
ANY, UNDIRECTED, DIRECTED = "ULM DLM", "ULM", "DLM"

NO_WEIGHTS = "none"
SIGNED = "of any sign"
UNSIGNED = "not negative"
LENGTHS = "not negative, and may be given by a function"

INSPECTING = [
    (ANY, NO_WEIGHTS, """
        nodes edges:nbunch neighbors all_neighbors non_neighbors non_edges number_of_nodes number_of_edges is_directed
        is_empty degree_histogram isolates is_isolate number_of_isolates is_regular nodes_with_selfloops
        selfloop_edges:data,keys,default number_of_selfloops freeze is_frozen get_node_attributes:default
        get_edge_attributes:default set_node_attributes:name set_edge_attributes:name node_boundary:nbunch2
        edge_boundary:nbunch2,data,keys,default is_dominating_set dominating_set:start_with is_path is_simple_path
        to_dict_of_lists to_dict_of_dicts to_edgelist utils.graphs_equal is_bipartite bipartite.color
        bipartite.sets:top_nodes"""),
    (ANY, SIGNED, "degree:nbunch,weight is_weighted:weight is_negatively_weighted:weight path_weight"),
    (UNDIRECTED, NO_WEIGHTS, "common_neighbors is_k_regular is_connected_dominating_set"),
    (NO_GRAPH, NO_WEIGHTS, """
        is_graphical:method is_valid_degree_sequence_erdos_gallai is_valid_degree_sequence_havel_hakimi
        is_multigraphical is_pseudographical is_digraphical utils.nodes_equal utils.edges_equal
        utils.UnionFind:elements utils.UnionFind.union utils.UnionFind.to_sets"""),
]  # fmt: skip

CONNECTIVITY = [
    (UNDIRECTED, NO_WEIGHTS, """
        is_connected connected_components number_connected_components node_connected_component articulation_points
        is_biconnected biconnected_components bridges:root has_bridges:root"""),
    (DIRECTED, NO_WEIGHTS, """
        is_strongly_connected strongly_connected_components kosaraju_strongly_connected_components
        number_strongly_connected_components is_weakly_connected weakly_connected_components
        number_weakly_connected_components is_semiconnected attracting_components number_attracting_components
        is_attracting_component condensation is_aperiodic immediate_dominators dominance_frontiers"""),
    ("Um Dm", NO_WEIGHTS, """
        node_connectivity:s,t edge_connectivity:s,t connectivity.local_node_connectivity
        connectivity.local_edge_connectivity all_pairs_node_connectivity average_node_connectivity
        node_disjoint_paths edge_disjoint_paths"""),
    ("U D", NO_WEIGHTS, "minimum_edge_cut:s,t connectivity.minimum_st_edge_cut k_edge_components k_edge_subgraphs"),
    ("U", NO_WEIGHTS, """
        minimum_node_cut:s,t connectivity.minimum_st_node_cut all_node_cuts is_k_edge_connected
        connectivity.is_locally_k_edge_connected connectivity.bridge_components biconnected_component_edges
        chain_decomposition local_bridges:with_span"""),
    ("UL DL", UNSIGNED, """
        maximum_flow:capacity maximum_flow_value:capacity minimum_cut:capacity minimum_cut_value:capacity"""),
    ("UL", UNSIGNED, "stoer_wagner:weight gomory_hu_tree:capacity"),
    ("D", SIGNED, """
        min_cost_flow:capacity,weight,demand min_cost_flow_cost:capacity,weight,demand
        network_simplex:capacity,weight,demand max_flow_min_cost:capacity,weight cost_of_flow:weight"""),
    (UNDIRECTED, SIGNED, "cut_size:T,weight volume:weight conductance:T,weight edge_expansion:T,weight"),
]  # fmt: skip

PATHS = [
    (ANY, NO_WEIGHTS, """
        has_path descendants ancestors descendants_at_distance bidirectional_shortest_path predecessor
        single_source_shortest_path:cutoff single_source_shortest_path_length:cutoff single_target_shortest_path:cutoff
        single_target_shortest_path_length:cutoff all_pairs_shortest_path:cutoff all_pairs_shortest_path_length:cutoff
        all_simple_paths:cutoff all_simple_edge_paths:cutoff ego_graph:radius,center bfs_layers
        bfs_edges:reverse,depth_limit,sort_neighbors bfs_tree:reverse,depth_limit,sort_neighbors bfs_predecessors
        bfs_successors dfs_edges:source,sort_neighbors dfs_tree:source,sort_neighbors dfs_predecessors:source
        dfs_successors:source dfs_preorder_nodes:source dfs_postorder_nodes:source edge_bfs:source edge_dfs:source
        find_cycle:source,orientation is_eulerian is_semieulerian has_eulerian_path:source
        eulerian_circuit:source,keys eulerian_path:source,keys harmonic_centrality"""),
    (ANY, LENGTHS, """
        shortest_path:source,target,weight,method shortest_path_length:source,target,weight,method
        all_shortest_paths:weight dijkstra_path:weight dijkstra_path_length:weight bidirectional_dijkstra:weight
        single_source_dijkstra:target,cutoff,weight single_source_dijkstra_path:cutoff,weight
        single_source_dijkstra_path_length:cutoff,weight multi_source_dijkstra_path_length:weight
        multi_source_dijkstra_path:weight single_source_all_shortest_paths:weight all_pairs_all_shortest_paths:weight
        all_pairs_dijkstra:weight all_pairs_dijkstra_path:weight all_pairs_dijkstra_path_length:weight
        astar_path:weight astar_path_length:weight eccentricity:v,weight diameter:weight radius:weight center:weight
        periphery:weight barycenter:weight wiener_index:weight average_shortest_path_length:weight
        closeness_centrality:u,distance"""),
    ("UL DL", LENGTHS, "shortest_simple_paths:weight"),
    (ANY, SIGNED, """
        bellman_ford_path:weight bellman_ford_path_length:weight single_source_bellman_ford:weight
        single_source_bellman_ford_path:weight single_source_bellman_ford_path_length:weight
        all_pairs_bellman_ford_path:weight all_pairs_bellman_ford_path_length:weight johnson:weight
        negative_edge_cycle:weight floyd_warshall:weight floyd_warshall_numpy:weight"""),
    ("U D", SIGNED, "floyd_warshall_predecessor_and_distance:weight"),
    ("UL DL", NO_WEIGHTS, "simple_cycles:length_bound betweenness_centrality:normalized"),
    ("U D", NO_WEIGHTS, "chordless_cycles:length_bound"),
    ("UL", NO_WEIGHTS, "girth cycle_basis:root"),
    ("U", UNSIGNED, "minimum_cycle_basis:weight"),
    (UNDIRECTED, NO_WEIGHTS, "eulerize global_efficiency"),
    ("U", NO_WEIGHTS, "gutman_index schultz_index is_distance_regular intersection_array is_strongly_regular"),
]  # fmt: skip

STRUCTURE = [
    (ANY, NO_WEIGHTS, """
        is_tree is_forest is_directed_acyclic_graph is_planar is_isomorphic:node_match,edge_match
        faster_could_be_isomorphic"""),
    (DIRECTED, NO_WEIGHTS, """
        is_arborescence is_branching topological_sort topological_generations all_topological_sorts
        lexicographical_topological_sort:key transitive_closure:reflexive transitive_closure_dag transitive_reduction
        antichains lowest_common_ancestor:default all_pairs_lowest_common_ancestor"""),
    (DIRECTED, SIGNED, "dag_longest_path:weight,default_weight dag_longest_path_length:weight,default_weight"),
    ("DL", NO_WEIGHTS, """
        is_tournament tournament.hamiltonian_path tournament.score_sequence tournament.is_reachable
        tournament.is_strongly_connected"""),
    ("D", SIGNED, "maximum_branching:attr minimum_spanning_arborescence:attr maximum_spanning_arborescence:attr"),
    (UNDIRECTED, SIGNED, """
        minimum_spanning_tree:weight,algorithm maximum_spanning_tree:weight,algorithm
        minimum_spanning_edges:weight,algorithm,keys,data maximum_spanning_edges:weight,algorithm,keys,data"""),
    ("U", SIGNED, "SpanningTreeIterator:weight,minimum"),
    ("UL", SIGNED, "max_weight_matching:maxcardinality,weight min_weight_matching:weight"),
    (UNDIRECTED, NO_WEIGHTS, """
        find_cliques:nodes find_cliques_recursive:nodes enumerate_all_cliques node_clique_number:nodes
        number_of_cliques is_matching is_perfect_matching is_edge_cover check_planarity:counterexample
        bipartite.is_bipartite_node_set bipartite.hopcroft_karp_matching:top_nodes
        bipartite.eppstein_matching:top_nodes bipartite.to_vertex_cover:top_nodes"""),
    ("UL", NO_WEIGHTS, """
        maximal_matching is_maximal_matching min_edge_cover:matching_algorithm triangles:nodes all_triangles
        clustering:nodes average_clustering transitivity"""),
    ("U", NO_WEIGHTS, """
        max_weight_clique:weight maximal_independent_set:nodes,seed greedy_color:strategy,interchange
        coloring.strategy_largest_first coloring.strategy_smallest_last coloring.strategy_random_sequential:seed
        equitable_color core_number k_core:k k_shell:k k_crust:k k_corona k_truss k_factor is_chordal
        chordal_graph_cliques chordal_graph_treewidth complete_to_chordal_graph is_perfect_graph is_at_free
        find_asteroidal_triple algorithms.threshold.is_threshold_graph to_prufer_sequence
        to_nested_tuple:canonical_form could_be_isomorphic fast_could_be_isomorphic weisfeiler_lehman_graph_hash
        isomorphism.tree_isomorphism isomorphism.rooted_tree_isomorphism tree.centroid bipartite.projected_graph
        connected_dominating_set"""),
    ("UL DL", NO_WEIGHTS, "vf2pp_is_isomorphic vf2pp_isomorphism vf2pp_all_isomorphisms"),
    ("UL", NO_WEIGHTS, "isomorphism.GraphMatcher:node_match,edge_match"),
    ("DL", NO_WEIGHTS, "isomorphism.DiGraphMatcher:node_match,edge_match"),
    (NO_GRAPH, NO_WEIGHTS, """
        isomorphism.categorical_node_match isomorphism.categorical_edge_match isomorphism.GraphMatcher.is_isomorphic
        isomorphism.GraphMatcher.isomorphisms_iter isomorphism.GraphMatcher.subgraph_is_isomorphic
        isomorphism.GraphMatcher.subgraph_isomorphisms_iter isomorphism.GraphMatcher.subgraph_is_monomorphic
        isomorphism.GraphMatcher.subgraph_monomorphisms_iter
        isomorphism.DiGraphMatcher.subgraph_is_isomorphic
        isomorphism.DiGraphMatcher.subgraph_isomorphisms_iter isomorphism.DiGraphMatcher.subgraph_is_monomorphic
        isomorphism.DiGraphMatcher.subgraph_monomorphisms_iter PlanarEmbedding.traverse_face:mark_half_edges
        PlanarEmbedding.neighbors_cw_order PlanarEmbedding.get_data PlanarEmbedding.check_structure"""),
]  # fmt: skip

MATRICES = [
    (ANY, SIGNED, """
        to_numpy_array:nodelist,dtype,weight adjacency_matrix:nodelist,dtype,weight
        to_scipy_sparse_array:nodelist,dtype,weight laplacian_matrix:nodelist,weight"""),
    (ANY, NO_WEIGHTS, "incidence_matrix:oriented number_of_walks degree_centrality"),
    ("U D", NO_WEIGHTS, "density"),
    (UNDIRECTED, SIGNED, """
        adjacency_spectrum:weight laplacian_spectrum:weight algebraic_connectivity:weight
        number_of_spanning_trees:weight"""),
    (UNDIRECTED, UNSIGNED, "normalized_laplacian_spectrum:weight"),
    (UNDIRECTED, NO_WEIGHTS, "resistance_distance:nodeA,nodeB effective_graph_resistance"),
    (NO_GRAPH, NO_WEIGHTS, "from_numpy_array:parallel_edges,create_using"),
]  # fmt: skip

OPERATIONS = [
    (ANY, NO_WEIGHTS, """
        subgraph induced_subgraph edge_subgraph restricted_view subgraph_view:filter_node,filter_edge
        create_empty_copy:with_data to_directed add_path:attr add_cycle:attr add_star:attr relabel_nodes:copy
        convert_node_labels_to_integers:first_label,ordering,label_attribute union:rename union_all disjoint_union
        disjoint_union_all compose compose_all intersection intersection_all full_join:rename"""),
    (DIRECTED, NO_WEIGHTS, "reverse:copy reverse_view"),
    ("ULM DL DM", NO_WEIGHTS, "contracted_nodes:self_loops,copy contracted_edge:self_loops,copy"),
    ("UL DL", NO_WEIGHTS, """
        to_undirected difference symmetric_difference cartesian_product tensor_product strong_product
        lexicographic_product line_graph quotient_graph:relabel"""),
    ("U D", NO_WEIGHTS, "complement"),
    ("U", NO_WEIGHTS, """
        power rooted_product corona_product modular_product mycielskian:iterations inverse_line_graph
        make_max_clique_graph to_graph6_bytes:header"""),
    (UNDIRECTED, NO_WEIGHTS, "to_sparse6_bytes:header"),
]  # fmt: skip

GENERATORS = [
    (NO_GRAPH, NO_WEIGHTS, """
        empty_graph:n,create_using null_graph trivial_graph path_graph:create_using cycle_graph:create_using
        complete_graph:create_using star_graph:create_using wheel_graph complete_bipartite_graph
        complete_multipartite_graph turan_graph circulant_graph ladder_graph circular_ladder_graph lollipop_graph
        barbell_graph tadpole_graph balanced_tree:create_using full_rary_tree binomial_tree kneser_graph
        hypercube_graph grid_2d_graph:periodic grid_graph:periodic hexagonal_lattice_graph triangular_lattice_graph
        generalized_petersen_graph LCF_graph paley_graph:create_using mycielski_graph hkn_harary_graph hnm_harary_graph
        windmill_graph caveman_graph ring_of_cliques dorogovtsev_goltsev_mendes_graph margulis_gabber_galil_graph
        sudoku_graph:n interval_graph havel_hakimi_graph from_prufer_sequence from_nested_tuple nonisomorphic_trees
        number_of_nonisomorphic_trees graph_atlas graph_atlas_g from_edgelist:create_using
        from_dict_of_lists:create_using from_dict_of_dicts:create_using from_graph6_bytes from_sparse6_bytes
        read_graph6 parse_edgelist:nodetype read_edgelist:nodetype

        bull_graph chvatal_graph cubical_graph desargues_graph diamond_graph dodecahedral_graph frucht_graph
        heawood_graph hoffman_singleton_graph house_graph house_x_graph icosahedral_graph krackhardt_kite_graph
        moebius_kantor_graph octahedral_graph pappus_graph petersen_graph tetrahedral_graph truncated_cube_graph
        truncated_tetrahedron_graph tutte_graph karate_club_graph

        gnp_random_graph:seed,directed fast_gnp_random_graph:seed,directed gnm_random_graph:seed,directed
        dense_gnm_random_graph:seed random_regular_graph:seed random_labeled_tree:seed random_unlabeled_tree:seed
        barabasi_albert_graph:seed watts_strogatz_graph:seed connected_watts_strogatz_graph:seed random_cograph:seed
        configuration_model:seed bipartite.random_graph:seed tournament.random_tournament:seed"""),
]  # fmt: skip

ROWS = [*INSPECTING, *CONNECTIVITY, *PATHS, *STRUCTURE, *MATRICES, *OPERATIONS, *GENERATORS]

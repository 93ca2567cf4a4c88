//! The files of other tools, which must be read with no setting.

use std::path::Path;

use graphs::read::Reader;

use crate::reading::{arcs, check, read};

#[test]
fn what_each_tool_wrote_is_the_same_graph() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tools");
    let mut count = 0;
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_name().unwrap().to_str().unwrap();
        let expected = match name {
            "README.md" => continue,
            "unweighted-networkx.adjlist" => "1>2=1 1>3=1 2>1=1 2>3=1 3>1=1",
            _ => "1>2=2.5 1>3=9 2>1=2.5 2>3=4 3>1=7.25",
        };
        let network = Reader::new().read(&std::fs::read(&file).unwrap()[..]);
        let mut found = arcs(&network.unwrap_or_else(|error| panic!("{name}: {error}")));
        found.sort();
        assert_eq!(found.join(" "), expected, "{name}");
        count += 1;
    }
    assert_eq!(count, 19);
}

#[test]
fn tables_in_the_form_of_gephi_gmns_and_osm2pgrouting() {
    let forms = [
        "Source,Target,Type,Id,Label,timeset,Weight,length\np,q,Undirected,0,,,1,3\nq,r,Directed,1,,,1,4",
        "link_id,name,from_node_id,to_node_id,directed,dir_flag,length,lanes,free_speed,toll,cost\n\
         1,,p,q,false,0,3,2,50,7,0\n2,,q,r,true,1,4,1,30,9,0",
        "gid,osm_id,length,length_m,source,target,source_osm,target_osm,cost,reverse_cost,cost_s,reverse_cost_s,one_way,oneway,maxspeed_backward\n\
         1,71,3,30,p,q,11,12,3,3,8,8,0,UNKNOWN,50\n2,72,4,40,q,r,12,13,4,-4,9,-9,1,YES,50",
    ];
    check(&[], &forms.map(|text| (text, "p>q=3 q>p=3 q>r=4")));
}

fn graphml(keys: &str, body: &str) -> String {
    format!("<graphml>{keys}<graph edgedefault='directed'>{body}</graph></graphml>")
}

#[test]
fn graphml_keys_defaults_and_labels_are_honoured() {
    let text = r#"<graphml><key id="n" for="node" attr.name="name"/>
        <key id="i" for="edge" attr.name="weight" attr.type="long"><default>7</default></key>
        <key id="f" for="edge" attr.name="weight" attr.type="double"/><graph edgedefault="undirected">
        <node id="n0"><data key="n">p&amp;q</data></node><node id="n1"><data key="n">r</data></node>
        <edge source="n0" target="n1"/>
        <edge source="n1" target="n0" directed="true"><data key="f"> 0.5 </data></edge></graph></graphml>"#;
    assert_eq!(read(text), "p&q>r=7 r>p&q=7 r>p&q=0.5");
    assert_eq!(Reader::new().read(text.as_bytes()).unwrap().vertex("n1"), Ok(Some(1)));
    assert_eq!(
        read(&text[..text.len() - 10]),
        "line 6: the XML is damaged: the file ends within an element"
    );
}

#[test]
fn an_attribute_of_unknown_meaning_is_no_weight_unless_every_edge_has_it() {
    let with_it = "<edge source='p' target='q'><data key='foo'>5</data></edge>";
    assert_eq!(
        read(&graphml("", &format!("{with_it}<edge source='q' target='r'/>"))),
        "p>q=1 q>r=1"
    );
    assert_eq!(read(&graphml("", with_it)), "? --weight foo or --unweighted");
}

#[test]
fn yed_has_names_in_labels_and_directions_in_arrowheads() {
    let node = |id, label| {
        format!(
            "<node id='{id}'><data key='g'><y:ShapeNode><y:NodeLabel>{label}<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>"
        )
    };
    let edge = |from, to, source, target| {
        format!(
            "<edge source='{from}' target='{to}'><data key='e'><y:PolyLineEdge><y:Arrows source='{source}' target='{target}'/></y:PolyLineEdge></data></edge>"
        )
    };
    let body = [
        node("n0", "Dock"),
        node("n1", "Yard"),
        node("n2", "Shed"),
        node("n3", "Shed"),
        edge("n0", "n1", "none", "standard"),
        edge("n1", "n2", "none", "none"),
        edge("n2", "n3", "standard", "none"),
    ];
    assert_eq!(read(&graphml("", &body.concat())), "Dock>Yard=1 Yard>n2=1 n2>Yard=1 n3>n2=1");
}

#[test]
fn xml_is_read_in_its_declared_encoding_after_any_comments() {
    let mut text = b"<?xml version='1.0' encoding='ISO-8859-1'?>\n".to_vec();
    text.extend("<!-- a remark -->\n".repeat(20_000).bytes());
    text.extend(b"<graphml><graph><edge source='\xc8ze' target='Aix'/></graph></graphml>");
    assert_eq!(arcs(&Reader::new().read(&text[..]).unwrap()), ["Èze>Aix=1"]);
}

#[test]
fn tntp_zones_are_only_ends_whatever_the_ids() {
    for [zone, from, to] in [[1, 2, 3], [70, 5_000, 90_000_000_000u64]] {
        let text = format!(
            "<NUMBER OF NODES> 3\n<FIRST THRU NODE> {from}\n<NUMBER OF LINKS> 3\n<END OF METADATA>\n\
             ~\tInit node\tTerm node\tCapacity\tLength (ft)\tFree Flow Time\tType\t;\n\
             \t{from}\t{zone}\t9\t1\t5\t1\t;\n\t{zone}\t{to}\t9\t2\t5\t1\t;\n\t{from}\t{to}\t9\t8\t5\t1\t;"
        );
        let network = Reader::new().read(text.as_bytes()).unwrap();
        let vertex = |id: u64| network.vertex(&id.to_string()).unwrap().unwrap();
        let cost = |from, to| {
            network.graph().between(vertex(from), vertex(to)).shortest().unwrap().unwrap().cost()
        };
        assert_eq!([cost(from, to), cost(from, zone), cost(zone, to)], [8, 1, 2]);
    }
}
